"""What the web serves for `core.features.personal_data`."""

from web.feature import WebFeature
from web.features.personal_data import api, pages

FEATURE = WebFeature(
    name="personal_data",
    api=[api.router],
    pages=[pages.router],
)
