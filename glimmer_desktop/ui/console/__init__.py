"""The Console page."""
