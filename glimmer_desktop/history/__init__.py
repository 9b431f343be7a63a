"""The store of runs and sweeps."""
