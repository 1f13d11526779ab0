"""Default settings and prompts."""
