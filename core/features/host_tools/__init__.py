"""Tools for the host's files and commands."""
