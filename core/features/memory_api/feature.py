"""Declares the memory API feature."""

from core import hooks
from core.feature import Feature
from core.features.memory_api import data, deposits

FEATURE = Feature(
    name="memory_api",
    listeners={hooks.Tidying: lambda hook: deposits.prune(hook.tx, hook.finished_before)},
    tables=data.TABLES,
)
