"""Erasing: one thing with all that was derived from it, or a whole person."""
