"""Benchmarks of the real `bethink run`. docs/benchmarks.md has the method and the figures."""
