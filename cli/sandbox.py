"""Installs bubblewrap for local tools, where the system has none that works."""

import logging
import sys
import uuid

from cli.servers import packages
from core.base.errors import Fault
from core.config.settings import Settings
from core.features.local_tools import registry as local_tool_registry
from core.features.local_tools import sandbox

log = logging.getLogger(__name__)

_BUBBLEWRAP = ("bubblewrap >=0.11,<1",)


def provide(settings: Settings) -> None:
    """Install bubblewrap if there is a local tool and no sandbox.

    It may download, so call it outside an event loop. A failure is logged, and leaves local tools refused.
    """
    if (
        sys.platform != "linux"
        or not local_tool_registry.everything(settings)
        or isinstance(sandbox.find(settings), sandbox.Sandbox)
    ):
        return
    try:
        program = packages.install(settings.cache, _BUBBLEWRAP, "bubblewrap") / "bin" / "bwrap"
        draft = settings.cache / f".bwrap-{uuid.uuid4().hex}"  # Other processes may be doing the same.
        draft.symlink_to(program)
        draft.replace(sandbox.link_in(settings))
    except (Fault, OSError) as error:
        cause = str(error).partition(" Check the network")[0]  # The rest of that advice is about the servers.
        log.error("sandbox.not_installed %s Install your system's bubblewrap package instead.", cause)
