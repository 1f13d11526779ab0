"""Commands about the conversation itself."""
