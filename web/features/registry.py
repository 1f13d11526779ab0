"""The features that have routes or pages. The menu and the API reference follow this order."""

from web.features.accounts import feature as accounts
from web.features.admin import feature as admin
from web.features.agenda import feature as agenda
from web.features.conversation import feature as conversation
from web.features.health import feature as health
from web.features.knowledge import feature as knowledge
from web.features.lists import feature as lists
from web.features.local_tools import feature as local_tools
from web.features.memory_api import feature as memory_api
from web.features.moments import feature as moments
from web.features.nudges import feature as nudges
from web.features.persona import feature as persona
from web.features.personal_data import feature as personal_data
from web.features.reminders import feature as reminders
from web.features.tasks import feature as tasks
from web.features.vault import feature as vault

WEB_FEATURES = (
    memory_api.FEATURE,
    agenda.FEATURE,
    conversation.FEATURE,
    knowledge.FEATURE,
    reminders.FEATURE,
    lists.FEATURE,
    tasks.FEATURE,
    moments.FEATURE,
    vault.FEATURE,
    persona.FEATURE,
    nudges.FEATURE,
    health.FEATURE,
    accounts.FEATURE,
    personal_data.FEATURE,
    local_tools.FEATURE,
    admin.FEATURE,
)
