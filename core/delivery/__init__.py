"""Chats, their transcripts, and the inbox and outbox that carry messages in and out."""
