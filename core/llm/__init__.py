"""Clients of the chat, embedding and speech models."""
