"""One reader for each kind of history, and what they share."""
