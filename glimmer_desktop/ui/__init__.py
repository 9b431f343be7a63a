"""The window: the only package that imports Qt. It calls the packages beneath it, and shows what they return."""
