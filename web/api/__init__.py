"""The routes under /v1. The dashboard calls the same functions."""
