"""Finds the messages beside a hit without which it would mean little, or would mislead."""

from collections.abc import Collection, Mapping, Sequence
from datetime import timedelta

from core.base.ids import ConversationId
from core.base.text import ends_as_question
from core.language.recall import statements
from core.memory.candidates import REACH
from core.memory.hits import Hit

_MOST_HITS = 12  # Only the best bring their neighbours.
_FRAGMENT = 80  # characters, up to which a message seldom stands alone
_SHORT_ANSWER = 200
_SAME_BREATH = timedelta(minutes=5)
_SAME_EXCHANGE = timedelta(days=1)


def attach(ranked: Sequence[Hit], pool: Sequence[Hit], skip: Collection[int]) -> None:
    """Set the neighbours of the best messages. `skip` names messages that are in view."""
    places = {(hit.conversation_id, hit.seq): hit for hit in pool if hit.kind == "message" and hit.id not in skip}
    for hit in [each for each in ranked if each.kind == "message"][:_MOST_HITS]:
        found = []
        for direction in (1, -1):
            reached = hit
            for distance in range(1, REACH + 1):
                beside = places.get((hit.conversation_id, hit.seq + direction * distance))
                if beside is None or abs(beside.at - hit.at) > _SAME_EXCHANGE:
                    break
                is_next = reached is hit and distance == 1
                if direction > 0:
                    is_needed = _corrects(beside, hit) or _continues(beside, reached) or (is_next and _asks(hit))
                    is_needed = is_needed or _is_afterthought(beside, hit, places)
                else:
                    is_needed = _continues(reached, beside) or (is_next and _leans_on(hit, beside))
                if is_needed:
                    found.append(beside)
                    reached = beside
        hit.neighbours = [*hit.neighbours, *found]


def _asks(hit: Hit) -> bool:
    return ends_as_question(hit.text)


def _is_same_speaker(one: Hit, other: Hit) -> bool:
    return (one.origin, one.author_id, one.author) == (other.origin, other.author_id, other.author)


def _continues(later: Hit, earlier: Hit) -> bool:
    """Return whether two messages are one thought, sent in pieces."""
    is_burst = later.seq == earlier.seq + 1 and later.at - earlier.at <= _SAME_BREATH
    return is_burst and _is_same_speaker(later, earlier) and min(len(later.text), len(earlier.text)) <= _FRAGMENT


def _corrects(later: Hit, hit: Hit) -> bool:
    return later.origin != "bethink" and statements.takes_back(later.text)


def _is_afterthought(later: Hit, hit: Hit, places: Mapping[tuple[ConversationId | None, int], Hit]) -> bool:
    """Return whether a person added a few words just after Bethink's answer, which may correct them in any language."""
    between = places.get((hit.conversation_id, hit.seq + 1))
    is_answered = later.seq == hit.seq + 2 and (between is None or between.origin == "bethink")
    is_brief = len(later.text) <= _FRAGMENT and later.at - hit.at <= _SAME_BREATH and not _asks(later)
    return is_answered and is_brief and hit.origin != "bethink" and _is_same_speaker(later, hit)


def _leans_on(hit: Hit, before: Hit) -> bool:
    """Return whether a message answers the one before it, or begins by pointing at it."""
    is_answer = _asks(before) and len(hit.text) <= _SHORT_ANSWER
    return is_answer or statements.opens_with_reference(hit.text)
