"""Make tracks: from a copy, from the user's records, or from a conversation."""
