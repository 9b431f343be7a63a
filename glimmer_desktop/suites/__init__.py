"""Public benchmarks. Each is installed on request, and its code runs only in a child process."""
