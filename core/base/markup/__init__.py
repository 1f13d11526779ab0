"""What platforms send, live or in an export, as text. Pure."""
