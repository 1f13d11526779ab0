"""What the web serves for `core.features.nudges`."""

from web.feature import MenuEntry, WebFeature
from web.features.nudges import api, pages

FEATURE = WebFeature(
    name="nudges",
    api=[api.router],
    pages=[pages.router],
    menu=[MenuEntry("knowing", "/nudges", "Nudges")],
)
