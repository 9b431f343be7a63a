"""The window: the only package that imports Qt. It shows what `bench` does, and holds no rules."""
