"""Memory for other programs."""
