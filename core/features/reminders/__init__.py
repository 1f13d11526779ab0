"""Reminders: reading a request, keeping it, and firing it."""
