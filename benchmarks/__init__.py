"""Benchmarks of the real `bethink run`. docs/develop/benchmarks.md has the method and the figures."""
