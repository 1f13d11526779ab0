"""The HTTP server. Its routes are public; its Python names are internal."""
