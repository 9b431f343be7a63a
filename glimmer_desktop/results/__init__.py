"""Statistics, decisions and comparisons. Nothing here reads a file."""
