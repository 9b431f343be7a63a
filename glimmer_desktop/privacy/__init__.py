"""Find a private value in text, however it is spelt."""
