"""What a platform's stage offers to tests that run on every platform.

`world.add(Stage)` builds it with the world, before the world starts, and closes it afterwards. It has:

    platform            its name
    variables           the settings that point Bethink at it
    allow               the BETHINK_ALLOW entries for Ada and Bo
    ada, bo, stranger   users, each in their private chat with the bot, which they open on first use
    room(*users)        a new room with the bot and these users in it; returns each of them as a user there
    settle()            returns once the bot has taken in all that was sent so far, and the users have caught up
    close()

A user has:

    name, address
    says(text)          returns the message
    mentions(text)      the same, addressed to the bot
    asks(text)          says it, and returns the text of what they hear
    hears()             waits for the bot's next message in this chat, threads included, that they have not yet heard
    screen, unread      all of the bot's messages here; those that `hears` has not returned
    files               the content of each file that the bot has sent here, by name
    edits(message, text), presses(heard, label), pins(message or heard), unpins(message or heard)
    sends_file(name, data, mime, caption=None), sends_voice(data), leaves()

What is heard has `text`, as a person reads it now, without markup, and `buttons`, which holds their labels.
A file is heard too, and its text is its name.
"""

from importlib import import_module

from bots import registry
from core.chat import chats, outbox

PLATFORMS = tuple(platform.name for platform in registry.PLATFORMS)


def stage_of(platform):
    return getattr(import_module(f"tests.standins.{platform}_stage"), f"{platform.title()}Stage")


def post(world, reply):
    """Queues a reply in the conversation that was last spoken in."""
    [(latest,)] = world.rows("SELECT conversation_id FROM messages ORDER BY id DESC LIMIT 1")
    with world.runtime.database.transaction() as tx:
        outbox.post(tx, world.runtime.signals, chats.get(tx, latest), reply, world.clock.now(), scopes=())
