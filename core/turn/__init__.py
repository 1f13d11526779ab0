"""Answers a batch of events: route, recall, then respond or act."""
