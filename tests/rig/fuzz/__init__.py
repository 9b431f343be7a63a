"""A seeded fuzzer for the readers. Run it as `python -m tests.rig.fuzz TARGET`."""
