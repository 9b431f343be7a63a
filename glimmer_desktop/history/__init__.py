"""Stored runs, and their exports."""
