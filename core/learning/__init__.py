"""Turns what was said into what is known. The model proposes; code checks and commits."""
