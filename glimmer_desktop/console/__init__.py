"""Conversations over the user's own records, and the workspaces that they work on."""
