"""Timings of knnlab beside its peers. Run `python -m benchmarks --help` in the clone."""
