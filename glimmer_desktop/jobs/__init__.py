"""Jobs: a run for each row of a collection, whose answers wait for review."""
