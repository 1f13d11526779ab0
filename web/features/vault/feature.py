"""What the web serves for `core.features.vault`."""

from web.feature import MenuEntry, WebFeature
from web.features.vault import api, pages

FEATURE = WebFeature(
    name="vault",
    api=[api.router],
    pages=[pages.router],
    menu=[MenuEntry("keeping", "/vault", "Vault")],
)
