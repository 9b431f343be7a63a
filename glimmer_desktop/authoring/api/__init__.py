"""Make a track from a description of the user's own API. The API itself is never called."""
