"""Measurements that anyone can repeat, each run as `python -m benchmarks.NAME`."""
