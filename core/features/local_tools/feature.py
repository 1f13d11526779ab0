"""Declares the local tools feature."""

from core import hooks
from core.feature import Feature, Job
from core.features.local_tools import data, store, unattended
from core.features.local_tools.on_demand import LocalTools

FEATURE = Feature(
    name="local_tools",
    jobs=[Job(store.JOB_KIND, unattended.run, is_timed=True)],
    tool_sources=[lambda _: LocalTools()],
    listeners={hooks.Tidying: lambda hook: store.prune(hook.tx, hook.now)},
    tables=data.TABLES,
)
