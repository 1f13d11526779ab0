"""Declares the health feature."""

from core import hooks
from core.feature import Feature
from core.features.health import data, totals

FEATURE = Feature(
    name="health",
    listeners={hooks.Tidying: lambda hook: totals.add_up(hook.tx)},
    tables=data.TABLES,
)
