"""Moments: messages that someone pinned, kept for good with a title and a summary."""
