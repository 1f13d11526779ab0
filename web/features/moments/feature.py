"""What the web serves for `core.features.moments`."""

from web.feature import MenuEntry, WebFeature
from web.features.moments import api, pages

FEATURE = WebFeature(
    name="moments",
    api=[api.router],
    pages=[pages.router],
    menu=[MenuEntry("keeping", "/moments", "Moments")],
)
