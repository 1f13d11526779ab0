"""Chats, their transcript and attachments, the inbox and the outbox."""
