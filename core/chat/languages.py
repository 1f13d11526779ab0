"""A chat's language: the one chosen for it, or else the one written in it, or else that of its people's app."""

import statistics
from contextlib import AbstractContextManager
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from core.base.events import Sender
from core.base.i18n import speaking
from core.base.ids import AccountId
from core.chat.chats import Conversation
from core.config.settings import Settings
from core.db.database import Tx
from core.language import locales
from core.language.written import language_written

_VOTES = 5  # A room goes by most of so many messages, so that one visitor does not change it.


@dataclass(frozen=True)
class ChatLanguage:
    wanted: str | None
    """The locale that its people would like, if anything says. Bethink may have no words of its own in it."""
    is_chosen: bool
    locale: str
    """The locale that Bethink's own words are in."""

    @property
    def code(self) -> str:
        """The language that its people use, such as "pl", whether or not Bethink has words in it."""
        return locales.language_of(self.wanted or self.locale)


@dataclass(frozen=True)
class _Signs:
    chosen: str | None
    written: list[str]
    of_app: str | None
    timezone: str | None


def of(tx: Tx, settings: Settings, conversation: Conversation) -> ChatLanguage:
    if conversation.account_id:
        return of_account(tx, settings, conversation.account_id)
    return _decide(tx.one(_Signs, _OF_ROOM, id=conversation.chat_id), settings)


def of_account(tx: Tx, settings: Settings, account_id: AccountId) -> ChatLanguage:
    """Return the language of an account's private chats."""
    return _decide(tx.one(_Signs, _OF_ACCOUNT, id=account_id), settings)


def of_sender(settings: Settings, sender: Sender, text: str = "") -> ChatLanguage:
    """Return the language of someone of whom nothing is stored, or can be read just now."""
    written = language_written(text, lambda: sender.locale or settings.language)
    return _decide(_Signs(None, [written] if written else [], sender.locale, None), settings)


def _decide(signs: _Signs, settings: Settings) -> ChatLanguage:
    written = statistics.mode(signs.written) if signs.written else None
    of_app = locales.normalize(signs.of_app or "")
    wanted = [each for each in (signs.chosen, written, of_app, settings.language) if each]
    zone = ZoneInfo(signs.timezone) if signs.timezone else settings.timezone
    return ChatLanguage(next(iter(wanted), None), signs.chosen is not None, locales.best_served(wanted, zone))


def speaking_in(tx: Tx, settings: Settings, conversation: Conversation) -> AbstractContextManager[None]:
    """Return a block in which Bethink's own words are those of a chat."""
    return speaking(of(tx, settings, conversation).locale)


def choose(tx: Tx, conversation: Conversation, locale: str | None) -> None:
    """Set a room's language, or a person's for all their private chats. With None, it follows what is written."""
    if conversation.is_room:
        tx.run("UPDATE chats SET language = %(locale)s WHERE id = %(id)s", locale=locale, id=conversation.chat_id)
    else:
        tx.run(
            "UPDATE people SET language = %(locale)s WHERE id = (SELECT person_id FROM accounts WHERE id = %(id)s)",
            locale=locale,
            id=conversation.account_id,
        )


def note_written(tx: Tx, settings: Settings, conversation: Conversation, text: str) -> None:
    """Note the language of a member's message."""

    def so_far() -> str | None:
        chat = of(tx, settings, conversation)
        return chat.code if chat.wanted else None

    if (language := language_written(text, so_far)) is None:
        return
    tx.run(
        """
        UPDATE chats SET written_languages = (%(language)s::text || written_languages)[:%(kept)s]
        WHERE (id = %(id)s OR account_id = %(account_id)s)
        AND written_languages <> array_fill(%(language)s::text, ARRAY[%(kept)s::int])
        """,
        language=language,
        kept=_VOTES if conversation.is_room else 1,
        id=conversation.chat_id,
        account_id=conversation.account_id,
    )


_OF_ACCOUNT = """
    SELECT p.language AS chosen, a.locale AS of_app, coalesce(p.timezone, a.timezone) AS timezone,
           coalesce((SELECT max(written_languages) FROM chats WHERE account_id = a.id), '{}') AS written
    FROM accounts a JOIN people p ON p.id = a.person_id WHERE a.id = %(id)s
"""
_OF_ROOM = """
    SELECT c.language AS chosen, c.written_languages AS written, NULL AS timezone, (
        SELECT a.locale FROM room_members m JOIN accounts a ON a.address = m.address AND a.platform = c.platform
        WHERE m.chat_id = c.id AND a.locale IS NOT NULL GROUP BY a.locale ORDER BY count(*) DESC, min(a.id) LIMIT 1
    ) AS of_app
    FROM chats c WHERE c.id = %(id)s
"""
