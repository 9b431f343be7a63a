"""The events of a run, every type that is stored in them, and what follows from them."""
