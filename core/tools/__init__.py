"""Tools that reach outside Bethink: the built-in ones, MCP servers and local programs."""
