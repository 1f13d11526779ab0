"""What the web serves for `core.features.agenda`."""

from web.feature import MenuEntry, WebFeature
from web.features.agenda import pages

FEATURE = WebFeature(
    name="agenda",
    pages=[pages.router],
    menu=[MenuEntry("top", "", "Today")],
)
