"""The shape of a language's words for what became of an event, and for answering a nudge."""

from dataclasses import dataclass

from core.language.phrasebook import Words


@dataclass(frozen=True, kw_only=True)
class FollowUps(Words):
    file = "follow_ups"

    light: str
    """A whole word that does not tell one subject from another."""
    called_off: str
    pointing_back: str
    changed: str
    outcome: str
    how_it_went: str
    """An outcome that is said of nothing but "it"."""
    other_time: str
    long_events: str
    """These may well go on into the evening, or leave a person in no state to be asked."""
    grief: str
    own_birthday: str
    """A whole subject."""
    answering: str
    """How an answer to a nudge opens."""
    stop: str
    """This and the next two are whole messages, as people also type what the buttons say."""
    less: str
    useful: str
