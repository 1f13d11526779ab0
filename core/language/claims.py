"""The shape of a language's words for saying that something was done, and for asking for it."""

from dataclasses import dataclass

from core.language.phrasebook import Words


@dataclass(frozen=True, kw_only=True)
class Deed:
    asks: str = ""
    """In the person's message."""
    reports: str = ""


@dataclass(frozen=True, kw_only=True)
class Claims(Words):
    """All are matched with their accents, but for those that read the person's message."""

    file = "claims"

    promises_to_remind: str
    promises_to_speak: str = ""
    reports_a_reminder: str
    reports_a_list: str
    setting: Deed = Deed()
    forgetting: Deed = Deed()
    email: Deed = Deed()
    done: str
    """How an answer opens that says no more than that it is done."""
    filler: str = ""
    """What looks like a hedge and is none: "no problem"."""
    hedge: str
    """Before a claim or in it, this makes it a denial, an offer or a report of the past."""
    afterthought: str
    """After a claim, only a condition or a date takes it back: "so you don't forget" does not."""
    other_sense: str = ""
    """A sentence with this may mean "memory" or "mind you", and is a claim only if a change was asked for."""
    kept_list: str
    """A list that can only be one that Bethink keeps."""
    as_it_stands: str = ""
    """What may truly be said of a reminder that was only looked up."""
    request: str
    """In the person's message, as are the rest: it asks for a change."""
    remind_me: str
    """It asks for a reminder, if `when` is there too. "Remind me what I said" does not."""
    when: str
    no_request: str
    """How one opens whose answer may truly speak of an earlier change, unless it goes on to ask for one."""
    about_reminders: str
    about_lists: str
