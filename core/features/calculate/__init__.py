"""Exact sums on what was sent, and files and charts to send back."""
