"""What the routes under /v1 share, and the web chat's routes."""
