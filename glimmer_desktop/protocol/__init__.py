"""The Muse Glimmer wire format: conversations in, prompts out; completions in, turns out. No I/O."""
