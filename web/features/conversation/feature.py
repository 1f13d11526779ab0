"""What the web serves for `core.features.conversation`."""

from web.feature import MenuEntry, WebFeature
from web.features.conversation import api, pages

FEATURE = WebFeature(
    name="conversation",
    api=[api.router],
    pages=[pages.router],
    menu=[MenuEntry("person", "/turns", "Turns")],
)
