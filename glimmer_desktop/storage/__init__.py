"""The data folder: its databases and their migrations, preferences and keys."""
