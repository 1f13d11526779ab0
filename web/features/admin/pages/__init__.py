"""The owner's pages of settings."""
