"""Measurements. `python -m benchmarks --help` runs the timings."""
