"""The assistant. Internal: the public surface is the commands, settings and routes in docs/."""
