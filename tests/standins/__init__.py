"""Local servers that the real client libraries talk to."""
