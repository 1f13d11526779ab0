"""Backing up and restoring a whole install."""
