"""The shape of a language's words for asking that something be kept, forgotten or shown."""

from collections.abc import Callable
from dataclasses import dataclass

from core.language.phrasebook import Words


@dataclass(frozen=True, kw_only=True)
class MemoryRequests(Words):
    file = "memory_requests"

    lead: str
    """One of the courtesies that may open a request, with its space."""
    remember: tuple[str, ...]
    """Whole messages, less their lead. Here and in the next two, the group `text` is what is meant."""
    forget: tuple[str, ...]
    rule: tuple[str, ...]
    """With no "from now on" it may be a proverb or advice, so then it must be about how Bethink talks."""
    as_sentence: Callable[[str], str] = str
    """Makes what is to be remembered stand alone, where a subordinate clause has a word order of its own."""
    show: str
    polite_question: str = ""
    """How a request to remember opens that ends in a question mark and asks nothing."""
    also_asks: str
    """A second request, which wants an answer."""
    reminisces: str
    """How a text opens that asks whether Bethink remembers."""
    pointing: str
    """"This", as a whole text."""
    not_to_forget: str
    """Found in a text after "forget", it makes that a figure of speech, or the opposite."""
    last_message: str
    all_about: str
    everything: str
    for_everyone: str
    """It must end in a mark, or "for all my flights I want the aisle" would be told to everyone."""
    language_rule: str
    """A whole rule that only says which language to use."""
    name_rule: str
