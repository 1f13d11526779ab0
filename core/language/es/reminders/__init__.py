"""The words of reminders in Spanish."""
