"""Declares the MCP feature."""

from core.feature import Feature
from core.features.mcp.servers import Servers

FEATURE = Feature(name="mcp", tool_sources=[Servers])
