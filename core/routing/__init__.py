"""Decides how a message is handled."""
