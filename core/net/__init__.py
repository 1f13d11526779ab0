"""Outbound HTTP, bounded in time and size, to checked addresses."""
