"""Declares the calculate feature."""

from core.base.i18n import N_
from core.feature import Feature, Help
from core.features.calculate import tools

FEATURE = Feature(
    name="calculate",
    help=Help(N_("Longer work"), [N_("how much did I spend on food? (with your bank's CSV file)")]),
    tools=[tools.calculate, tools.send_file],
)
