"""How a model's window is shared among the sections of a prompt."""

from dataclasses import dataclass

from core.config.settings import Settings
from core.llm.models import Models
from core.llm.types import Role

_STANDING = 1200  # tokens of instructions and everyday tools, roughly
_MOST_FOR_FILES = 12_000
_LONGEST_SUMMARY = 1000


@dataclass(frozen=True)
class Budget:
    """In tokens. The limits depend on the window alone, so that a prompt is cut in the same place from turn to turn."""

    prompt: int
    conversation: int
    files: int

    @property
    def summary(self) -> int:
        return min(self.conversation // 4, _LONGEST_SUMMARY)


def budget_for(models: Models, role: Role, settings: Settings) -> Budget:
    """Return the budget, by what is known of the model so far. It asks no server."""
    room = models.room(role)
    share = max(room.window - room.for_answer - _STANDING, room.window // 4) * 2 // 3
    conversation = min(settings.memory.conversation_tokens, room.window // 2, share)
    return Budget(room.for_prompt, conversation, min(_MOST_FOR_FILES, share))
