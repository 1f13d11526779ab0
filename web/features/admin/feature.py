"""What the web serves for `core.features.admin`."""

from web.feature import MenuEntry, WebFeature
from web.features.admin.api import providers, settings, tools
from web.features.admin.pages import models, onboarding, platforms, schedule, tool_settings

FEATURE = WebFeature(
    name="admin",
    api=[tools.router],
    owner_api=[settings.router, providers.router],
    owner_pages=[onboarding.router, models.router, platforms.router, tool_settings.router, schedule.router],
    menu=[
        MenuEntry("install", "/setup", "Set up"),
        MenuEntry("install", "/models", "Models"),
        MenuEntry("install", "/platforms", "Platforms"),
        MenuEntry("install", "/tools", "Tools"),
        MenuEntry("install", "/schedule", "Schedule"),
    ],
)
