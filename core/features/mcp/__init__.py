"""MCP servers. Only `session` and `transports` import the SDK, and only once a server is configured."""
