"""What the web serves for `core.features.lists`."""

from web.feature import MenuEntry, WebFeature
from web.features.lists import api, pages

FEATURE = WebFeature(
    name="lists",
    api=[api.router],
    pages=[pages.router],
    menu=[MenuEntry("keeping", "/lists", "Lists")],
)
