"""Every module of routes, in the order of the reference."""

from web.api import chat, conversations, keys, lists, me, memory, moments, nudges, programs, reminders, tasks
from web.api.admin import health, people, providers, settings

FOR_ALL = (programs, chat, conversations, memory, moments, reminders, lists, tasks, nudges, me, keys)
FOR_THE_OWNER = (settings, providers, people, health)
