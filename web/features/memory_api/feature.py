"""What the web serves for `core.features.memory_api`."""

from web.feature import WebFeature
from web.features.memory_api import api, mcp_server

FEATURE = WebFeature(
    name="memory_api",
    api=[api.router],
    other_routes=[mcp_server.routes],
)
