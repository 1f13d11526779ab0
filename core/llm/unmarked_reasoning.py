"""Which endpoints begin with reasoning that no tag opens. Until its closing tag, that cannot be told from an answer."""

from typing import Literal

from core.db.database import Tx

Habit = Literal["unknown", "unmarked", "clear"]

_ANSWERS_TO_CLEAR = 20  # An answer may only have quoted the tag, so enough without one clear the suspicion.


def habit_of(tx: Tx, endpoint: str) -> Habit:
    answers = tx.value("SELECT answers_without FROM unmarked_reasoners WHERE endpoint = %(name)s", name=endpoint)
    if answers is None:
        return "unknown"
    return "clear" if answers >= _ANSWERS_TO_CLEAR else "unmarked"


def note_answer(tx: Tx, endpoint: str, *, was_unmarked: bool) -> None:
    """Record a whole answer. An endpoint's first decides at once."""
    tx.run(
        """
        INSERT INTO unmarked_reasoners AS u VALUES (%(name)s, %(first)s) ON CONFLICT (endpoint)
        DO UPDATE SET answers_without = CASE WHEN %(was_unmarked)s THEN 0 ELSE u.answers_without + 1 END
        """,
        name=endpoint,
        first=0 if was_unmarked else _ANSWERS_TO_CLEAR,
        was_unmarked=was_unmarked,
    )
