"""Runs what is due."""
