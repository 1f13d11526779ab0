"""The conversation that a prompt may show, and whether the outside text from before its last silence comes too.

With outside text in view, the model must ask before it changes anything. So after a silence such text stays out,
unless the new message bears on it, or the prompt holds other outside text anyway.
"""

from dataclasses import dataclass
from datetime import datetime

from core.agent.request import Request
from core.base.text import ends_as_question
from core.language import cues
from core.llm.embedder import Vector, as_halfvec
from core.memory import recent
from core.memory.recent import History, RecentMessage, Silence
from core.turn import view
from core.turn.view import View

_RELATED = 0.3  # the cosine at which a message bears on an earlier one
_COMPARED = 200  # messages
_FRAGMENT = 20  # characters. So short a question, such as "¿y el segundo?", goes on from the last exchange.


@dataclass(frozen=True)
class ConversationSoFar:
    history: History
    at: datetime
    hides_expired: bool = True

    @property
    def silence(self) -> Silence | None:
        return recent.last_silence(self.history.messages, self.at)

    @property
    def is_resuming(self) -> bool:
        """Whether a silence ends just now."""
        silence = self.silence
        return silence is not None and silence.ended_at == self.at

    def view(self, tokens: int) -> View:
        return view.choose(self.history, tokens, self.at if self.hides_expired else None)

    def may_show_files_of(self, messages: list[RecentMessage]) -> list[RecentMessage]:
        """Return the messages whose files and images have not expired."""
        silence = recent.last_silence(messages, self.at) if self.hides_expired else None
        return [each for each in messages if not silence or each.seq > silence.before]


def bears_on_earlier_talk(request: Request, conversation: ConversationSoFar, vector: Vector | None) -> bool:
    """Return whether the message goes on from what was said before the last silence."""
    history = conversation.history
    text = request.text.strip()
    silence = conversation.silence
    is_first = not history.messages or conversation.is_resuming
    is_fragment = len(text) <= _FRAGMENT and ends_as_question(text)
    if is_first and (is_fragment or cues.refers_to_history(text)):
        return True
    if vector is None or silence is None:
        return False
    nearest = request.tx.value(
        """
        SELECT max(CASE WHEN embedder = %(embedder)s THEN -(embedding <#> %(vector)s::halfvec) END) FROM (
            SELECT id FROM messages WHERE topic_id = %(topic_id)s AND seq <= %(last)s ORDER BY seq DESC LIMIT %(most)s
        ) earlier JOIN message_vectors ON message_id = id
        """,
        embedder=request.embedder.name,
        vector=as_halfvec(vector),
        topic_id=history.topic_id,
        last=silence.before + 1,
        most=_COMPARED,
    )
    return bool(nearest and nearest >= _RELATED)
