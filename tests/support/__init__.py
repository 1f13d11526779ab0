"""What tests share: worlds, fixtures and steps."""
