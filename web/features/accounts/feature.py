"""What the web serves for `core.features.accounts`."""

from web.feature import MenuEntry, WebFeature
from web.features.accounts import api, pages

FEATURE = WebFeature(
    name="accounts",
    api=[api.router, api.keys_router],
    owner_api=[api.owner_router],
    pages=[pages.router],
    owner_pages=[pages.owner_router],
    menu=[
        MenuEntry("person", "/usage", "Usage"),
        MenuEntry("person", "/account", "Account"),
        MenuEntry("install", "/people", "People"),
    ],
)
