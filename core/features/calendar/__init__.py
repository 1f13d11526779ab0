"""The owner's calendar, over CalDAV."""
