"""What the web serves for `core.features.persona`."""

from web.feature import MenuEntry, WebFeature
from web.features.persona import api, pages

FEATURE = WebFeature(
    name="persona",
    api=[api.router],
    pages=[pages.router],
    menu=[MenuEntry("knowing", "/persona", "Persona")],
)
