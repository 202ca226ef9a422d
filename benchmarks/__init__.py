"""Benchmarks. Each module but the harness is a suite with a `run` function."""
