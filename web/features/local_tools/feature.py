"""What the web serves for `core.features.local_tools`."""

from web.feature import WebFeature
from web.features.local_tools import api

FEATURE = WebFeature(
    name="local_tools",
    other_routes=[api.routes],
)
