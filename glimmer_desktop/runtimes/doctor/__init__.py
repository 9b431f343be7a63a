"""Check a runtime, and say what is wrong with it."""
