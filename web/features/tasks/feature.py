"""What the web serves for `core.features.tasks`."""

from web.feature import MenuEntry, WebFeature
from web.features.tasks import api, pages

FEATURE = WebFeature(
    name="tasks",
    api=[api.router],
    pages=[pages.router],
    menu=[MenuEntry("keeping", "/tasks", "Tasks")],
)
