"""What a turn recalls: the recent conversation, and a search of everything before it."""
