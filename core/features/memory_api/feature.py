"""Declares the memory API feature."""

from core.feature import Feature
from core.features.memory_api import data

FEATURE = Feature(
    name="memory_api",
    tables=data.TABLES,
)
