"""Runs an adapter: events in, replies out."""
