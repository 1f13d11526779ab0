"""Admits a platform's event, and commits it to the inbox."""
