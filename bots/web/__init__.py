"""The web chat, for the dashboard and the API."""
