"""Start runs: the worker pool, sweeps, forks and rescoring."""
