"""The one list of features. /help, the tools, the intents and the listeners follow its order."""

from core.feature import Features
from core.features.accounts import feature as accounts
from core.features.admin import feature as admin
from core.features.agenda import feature as agenda
from core.features.calculate import feature as calculate
from core.features.calendar import feature as calendar
from core.features.conversation import feature as conversation
from core.features.health import feature as health
from core.features.host_tools import feature as host_tools
from core.features.knowledge import feature as knowledge
from core.features.lists import feature as lists
from core.features.local_tools import feature as local_tools
from core.features.mail import feature as mail
from core.features.mcp import feature as mcp
from core.features.memory_api import feature as memory_api
from core.features.moments import feature as moments
from core.features.nudges import feature as nudges
from core.features.persona import feature as persona
from core.features.personal_data import feature as personal_data
from core.features.preferences import feature as preferences
from core.features.reminders import feature as reminders
from core.features.tasks import feature as tasks
from core.features.vault import feature as vault
from core.features.web import feature as web
from core.scheduler.engine import ENGINE

FEATURES = Features(
    ENGINE,
    conversation.FEATURE,
    reminders.FEATURE,
    knowledge.FEATURE,
    lists.FEATURE,
    moments.FEATURE,
    tasks.FEATURE,
    calculate.FEATURE,
    preferences.FEATURE,
    nudges.FEATURE,
    persona.FEATURE,
    agenda.FEATURE,
    vault.FEATURE,
    accounts.FEATURE,
    personal_data.FEATURE,
    web.FEATURE,
    mail.FEATURE,
    calendar.FEATURE,
    host_tools.FEATURE,
    local_tools.FEATURE,
    mcp.FEATURE,
    memory_api.FEATURE,
    health.FEATURE,
    admin.FEATURE,
)
