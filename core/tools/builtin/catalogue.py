"""Which built-in tools the settings switch on."""

from core.act.tools import OutsideTool
from core.settings import Settings
from core.tools.builtin.mail import send_email
from core.tools.builtin.page import read_page


def configured(settings: Settings) -> list[OutsideTool]:
    switches = [(read_page, settings.read_pages), (send_email, settings.smtp_url)]
    return [tool for tool, is_on in switches if is_on]
