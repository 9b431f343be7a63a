"""A run is a sequence of events. Its turns, actions and conversation are derived from them."""
