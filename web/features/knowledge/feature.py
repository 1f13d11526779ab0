"""What the web serves for `core.features.knowledge`."""

from web.feature import MenuEntry, WebFeature
from web.features.knowledge import api, pages

FEATURE = WebFeature(
    name="knowledge",
    api=[api.router],
    pages=[pages.router],
    menu=[
        MenuEntry("knowing", "/memory", "Memory"),
        MenuEntry("knowing", "/concepts", "Concepts"),
        MenuEntry("knowing", "/story", "Story"),
    ],
)
