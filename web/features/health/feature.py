"""What the web serves for `core.features.health`."""

from web.feature import MenuEntry, WebFeature
from web.features.health import api, monitoring, pages

FEATURE = WebFeature(
    name="health",
    owner_api=[api.router],
    owner_pages=[pages.router],
    other_routes=[monitoring.routes],
    menu=[MenuEntry("install", "/health", "Health")],
)
