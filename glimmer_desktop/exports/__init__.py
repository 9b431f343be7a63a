"""Files of runs, for people and for programs."""
