"""The chat platforms, in the order in which setup and the dashboard offer them."""

from bots import matrix, slack, telegram

PLATFORMS = (telegram.PLATFORM, slack.PLATFORM, matrix.PLATFORM)
