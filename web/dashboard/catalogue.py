"""Every module of pages. templates/frame.html has the menu."""

from web.dashboard import account, behaviour, chat, memory, reference, sign_in, things
from web.dashboard.admin import health, models, onboarding, people, platforms, schedule, tool_settings

OPEN = (sign_in, reference)
FOR_ALL = (things, chat, memory, behaviour, account)
FOR_THE_OWNER = (onboarding, models, platforms, people, tool_settings, schedule, health)
