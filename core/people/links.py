"""Joining accounts into one person. A link widens reading and moves no rows, so it can be undone."""

from dataclasses import dataclass
from datetime import datetime

from core.base.events import Message, Sender
from core.base.i18n import _
from core.base.ids import AccountId
from core.base.replies import Action, Card, Reply
from core.base.text import literal, storable
from core.db.database import Tx
from core.people import accounts
from core.people.accounts import OWNER, TERMINAL, Account


@dataclass(frozen=True)
class LinkRequest:
    id: int
    account_id: AccountId
    platform: str
    address: str
    name: str
    chat_address: str


def request(tx: Tx, first_id: AccountId, message: Message, expires_at: datetime) -> LinkRequest:
    """Note who sent the code, for the account that made it to confirm."""
    return tx.one(
        LinkRequest,
        """
        INSERT INTO link_requests (account_id, platform, address, name, chat_address, expires_at)
        VALUES (%(first_id)s, %(platform)s, %(address)s, %(name)s, %(chat_address)s, %(expires_at)s)
        RETURNING id, account_id, platform, address, name, chat_address
        """,
        first_id=first_id,
        platform=message.place.platform,
        address=message.sender.address,
        name=storable(message.sender.name),
        chat_address=message.place.address,
        expires_at=expires_at,
    )


def take_request(tx: Tx, request_id: int, taker: Account, now: datetime, *, to_refuse: bool) -> LinkRequest | None:
    """Remove a request and return it. Only the account that made the code can agree, but either side can refuse."""
    return tx.first(
        LinkRequest,
        """
        DELETE FROM link_requests WHERE id = %(id)s AND expires_at > %(now)s
        AND (account_id = %(account_id)s OR %(to_refuse)s AND (platform, address) = (%(platform)s, %(address)s))
        RETURNING id, account_id, platform, address, name, chat_address
        """,
        id=request_id,
        now=now,
        account_id=taker.id,
        platform=taker.platform,
        address=taker.address,
        to_refuse=to_refuse,
    )


def join(tx: Tx, first: Account, second: Account, *, first_reads: bool = True, second_reads: bool = True) -> None:
    """Make the second's person part of the first's."""
    tx.lock("links")
    keeps = accounts.get(tx, first.id).person_id
    goes = accounts.get(tx, second.id).person_id
    tx.run(
        """
        UPDATE people p SET timezone = coalesce(p.timezone, old.timezone),
                            language = coalesce(p.language, old.language),
                            home_chat_id = coalesce(p.home_chat_id, old.home_chat_id)
        FROM people old WHERE p.id = %(keeps)s AND old.id = %(goes)s
        """,
        keeps=keeps,
        goes=goes,
    )
    tx.run("UPDATE accounts SET person_id = %(keeps)s WHERE person_id = %(goes)s", keeps=keeps, goes=goes)
    tx.run("DELETE FROM people WHERE id = %(goes)s AND id <> %(keeps)s", keeps=keeps, goes=goes)
    if first_reads:
        _let_read(tx, first.id, second.id)
    if second_reads:
        _let_read(tx, second.id, first.id)


def _let_read(tx: Tx, reader_id: AccountId, source_id: AccountId) -> None:
    """Let one account read another.

    Whoever reads the reader would learn it from there anyway, so they read the source and its sources too.
    """
    tx.run(
        """
        INSERT INTO account_links
        SELECT reader, source FROM
        unnest(%(reader)s::bigint || ARRAY(SELECT reader_id FROM account_links WHERE source_id = %(reader)s)) reader,
        unnest(%(source)s::bigint || ARRAY(SELECT source_id FROM account_links WHERE reader_id = %(source)s)) source
        WHERE reader <> source
        ON CONFLICT DO NOTHING
        """,
        reader=reader_id,
        source=source_id,
    )


def make_owner(tx: Tx, platform: str, sender: Sender) -> Account:
    """Link the sender's account to the owner's. The code came from the terminal, so the two are one person."""
    account = accounts.add_member(tx, platform, sender, "claim")
    join(tx, accounts.ensure(tx, TERMINAL, Sender(OWNER, sender.name), "local"), account)
    return accounts.get(tx, account.id)


def _holds_ownership(account: Account) -> bool:
    return account.admission == "claim" or (account.platform, account.address) == (TERMINAL, OWNER)


def unlink(tx: Tx, account: Account) -> list[Account]:
    """Part the account from its others, and return those. The owner's terminal and claimed account stay one."""
    tx.lock("links")
    own = accounts.of_person(tx, accounts.get(tx, account.id).person_id)
    others = [other for other in own if other.id != account.id]
    if _holds_ownership(account):
        others = [other for other in others if not _holds_ownership(other)]
    if others:
        leaving = [other.id for other in others] if _holds_ownership(account) else [account.id]
        tx.run(
            """
            WITH person AS (
                INSERT INTO people (role, timezone, language)
                SELECT 'member', %(zone)s, language FROM people WHERE id = %(person_id)s RETURNING id
            )
            UPDATE accounts SET person_id = person.id FROM person WHERE accounts.id = ANY(%(ids)s)
            """,
            zone=account.timezone,
            person_id=own[0].person_id,
            ids=leaving,
        )
        tx.run("DELETE FROM account_links WHERE (reader_id = ANY(%(ids)s)) <> (source_id = ANY(%(ids)s))", ids=leaving)
    return others


def obstacle(first: Account, second: Account | None) -> str | None:
    """Return why these two accounts cannot be linked, or None if they can."""
    if second is None:
        return None
    if second.id == first.id:
        return _("That code is for your other account. Send it to me from there.")
    if second.person_id == first.person_id:
        return _("These two are linked already. To change how, /unlink first.")
    if second.removed:
        return _("This account was removed, and only the owner's invite brings it back.")
    if second.role == "owner":  # Else a member could talk the owner into handing over the install.
        return _("You are the owner, so start with /link here and send its code from the other account.")
    return None


def question(request: LinkRequest, first: Account) -> Reply:
    if request.platform == first.platform:
        from_there, from_here = _("Keep this account from that account"), _("Keep that account from this account")
    else:
        here, there = first.platform.title(), request.platform.title()
        # Translators: what is said on the first platform cannot be read on the second.
        from_there = _("Keep {private} from {other}", private=here, other=there)
        from_here = _("Keep {private} from {other}", private=there, other=here)
    choices = {"both": _("Link both ways"), "here": from_there, "there": from_here, "refuse": _("No")}
    text = _(
        "Is {name} (`{address}`) you? Linked both ways, each account reaches the other's memory, reminders, lists and"
        " moments. Or link them one way, and keep what you say at home from work.",
        name=literal(request.name),
        address=f"{request.platform}:{request.address}",
    )
    if first.runs_install:
        text += " " + _("An account that can read this one can also invite and remove people.")
    actions = tuple(Action(label, f"link.{verb}:{request.id}") for verb, label in choices.items())
    return Reply(text, Card(actions=actions))
