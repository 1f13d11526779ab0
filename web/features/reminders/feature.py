"""What the web serves for `core.features.reminders`."""

from web.feature import MenuEntry, WebFeature
from web.features.reminders import api, pages

FEATURE = WebFeature(
    name="reminders",
    api=[api.router],
    pages=[pages.router],
    menu=[MenuEntry("keeping", "/reminders", "Reminders")],
)
