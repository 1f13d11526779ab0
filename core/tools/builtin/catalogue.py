"""Which built-in tools the settings switch on."""

from core.act.tools import OutsideTool
from core.settings import Settings


def configured(settings: Settings) -> list[OutsideTool]:
    return []
