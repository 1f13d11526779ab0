"""Routes for the settings, the model providers and the tools."""
