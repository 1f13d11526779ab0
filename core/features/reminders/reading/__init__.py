"""The rules that read a message about reminders. They hold no words: a `Language` gives those."""
