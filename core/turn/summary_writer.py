"""Asks the background model to take messages into a summary, and lets no bad answer cost what is there already."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.base.text import clip, storable
from core.llm.models import Models
from core.llm.prompts import prompt
from core.llm.tokens import estimate_text
from core.llm.types import ChatMessage, ModelRefused, Prompt, PromptTooLong, UnusableAnswer
from core.people.accounts import Account

_WORDS_PER_TOKEN = 0.55
_SHORTEST_SPLIT = 2000  # characters
_REFUSED = "(Some of the messages here could not be summarised.)"


@dataclass(frozen=True)
class SummaryWriter:
    models: Models
    payer: Account
    tokens: int
    """The length to aim for."""
    gives_up: bool
    """Pass over the messages that the model fails on, instead of raising for another try."""

    def extend(self, so_far: str, messages: str) -> str:
        """Return the summary with these messages taken in."""
        can_split = len(messages) > _SHORTEST_SPLIT
        try:
            return self._ask(so_far, messages, can_split=can_split)
        except ModelRefused as refusal:
            if isinstance(refusal, PromptTooLong) and can_split:
                middle = len(messages) // 2
                return self.extend(self.extend(so_far, messages[:middle]), messages[middle:])
            if not self.gives_up:
                raise
            return so_far if so_far.endswith(_REFUSED) else f"{so_far}\n{_REFUSED}".strip()

    def _ask(self, so_far: str, messages: str, *, can_split: bool) -> str:
        instructions = prompt("summarize").format(words=round(self.tokens * _WORDS_PER_TOKEN))
        asked = f"The summary so far:\n{so_far or '(none)'}\n\nNew messages:\n{messages}"
        request = Prompt((ChatMessage("system", instructions), ChatMessage("user", asked)), can_shrink=can_split)
        text = storable(self.models.complete("background", request, self.payer).text).strip()
        if _has_lost(so_far.removesuffix(_REFUSED), text):
            raise UnusableAnswer("its summary left out all of the earlier one")
        longest = len(text) * self.tokens * 3 // 2 // max(estimate_text(text), 1)  # Models overshoot a little.
        return clip(text, max(longest, 1))


def _has_lost(before: str, after: str) -> bool:
    """Return whether an answer is short and has nothing of the summary before it, as a refusal in words is."""
    words = set(re.findall(r"\w{5,}|\d{2,}", before.casefold()))
    is_short = len(after) < max(len(before) / 2, 80)
    return len(words) >= 3 and is_short and not any(word in after.casefold() for word in words)


def chunks(rows: Sequence[str], tokens: int) -> Iterator[str]:
    """Yield the rows joined into texts of at most about `tokens`. A longer row is split."""
    chunk: list[str] = []
    left = tokens
    for row in rows:
        size = max(len(row) * tokens // max(estimate_text(row), 1), 1)
        for piece in (row[at : at + size] for at in range(0, len(row), size)):
            needed = estimate_text(piece)
            if chunk and needed > left:
                yield "\n".join(chunk)
                chunk = []
                left = tokens
            chunk.append(piece)
            left -= needed
    if chunk:
        yield "\n".join(chunk)
