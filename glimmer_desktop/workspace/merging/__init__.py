"""Merge a fresh export into the collection that an earlier one made."""
