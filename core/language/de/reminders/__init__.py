"""The words of reminders in German."""
