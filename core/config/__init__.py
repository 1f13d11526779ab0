"""The settings: what they are, and what makes them valid."""
