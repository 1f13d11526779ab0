"""The words of reminders in English."""
