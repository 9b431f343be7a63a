"""The agent loop: ask the model, decide on its calls, run them, and record all of it."""
