"""Declares the health feature."""

from core.feature import Feature
from core.features.health import data

FEATURE = Feature(
    name="health",
    tables=data.TABLES,
)
