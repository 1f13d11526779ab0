"""The night after a scope changes: patterns become proposed rules, corrections become notes, and the story goes on."""

from dataclasses import dataclass
from datetime import datetime

from pydantic import BaseModel, Field

from core.base.ids import Item, MessageId, ScopeId
from core.chat import sources
from core.db.database import Tx
from core.db.runtime import Runtime
from core.db.scheduled_jobs import ScheduledJob
from core.features.knowledge import learning_run
from core.llm.models import Models
from core.llm.prompts import prompt
from core.llm.types import ModelRefused, PromptTooLong
from core.memory.knowledge import Knowledge, MemoryRow
from core.people.secrets.detection import holds_secret

_PATTERNS = ("communication", "preference", "micro-preference", "behaviour")

_MOST_NEWS = 60
_STABLE_AFTER = 3  # statements of a trait before a rule is proposed
_NOTES_PER_TOOL = 3  # learned notes that are kept


class Lesson(BaseModel):
    number: int
    text: str = Field(min_length=1, max_length=200)


class Night(BaseModel):
    rules: list[Lesson] = []
    notes: list[Lesson] = []
    story: str = Field("", max_length=2400)
    changed: str = Field("", max_length=300)


@dataclass(frozen=True)
class _Correction:
    id: MessageId
    about: str
    text: str
    after: str


def run(runtime: Runtime, models: Models, job: ScheduledJob) -> datetime | None:
    with runtime.database.transaction() as tx:
        if (work := learning_run.begin(tx, runtime, models, job.subject)) is None:
            return None
        if tx.run("SELECT FROM spaces WHERE scope_id = %(id)s", id=work.scope_id):
            return None  # No chat would follow its rules, or read its story.
        if capped_until := work.capped_until(tx):
            return capped_until
        knowledge = work.knowledge(tx)
        story = next(iter(knowledge.current("autobiography")), None)
        news = [each for each in knowledge.current("fact", "episode") if story is None or each.id > story.id][
            -_MOST_NEWS:
        ]
        patterns = _patterns(knowledge)
        corrections = _corrections(tx, work.scope_id)
    night = Night()
    while news or patterns or corrections:
        try:
            text = _describe(patterns, corrections, story, news)
            night = models.structured("background", Night, prompt("nightly"), text, work.payer)
            break
        except PromptTooLong:  # The latest news is kept. The other patterns and corrections wait for another night.
            news = news[(len(news) + 1) // 2 :]
            patterns = patterns[: len(patterns) // 2]
            corrections = corrections[: len(corrections) // 2]
        except ModelRefused:
            break
    with work.committing() as knowledge:
        for rule in _usable(night.rules, len(patterns)):
            pattern = patterns[rule.number]
            knowledge.add("proposal", rule.text, [pattern.item], origin="bethink", author_id=pattern.author_id)
        for note in _usable(night.notes, len(corrections)):
            _note(knowledge, corrections[note.number], note.text)
        knowledge.tx.run(
            "DELETE FROM corrections WHERE message_id = ANY(%(ids)s)", ids=[each.id for each in corrections]
        )
        if news and night.story.strip() and not holds_secret(night.story):
            drawn_from = [each.item for each in (*news, story) if each]
            knowledge.add("autobiography", night.story, drawn_from, origin="bethink", title=night.changed)
            if story:
                knowledge.end(story.id, work.now)
    return None


def _describe(
    patterns: list[MemoryRow], corrections: list[_Correction], story: MemoryRow | None, news: list[MemoryRow]
) -> str:
    sections = {
        "Patterns": [f"{number}. {pattern.text}" for number, pattern in enumerate(patterns)],
        "Corrections": [
            f'{number}. For {each.about}. After "{each.after}" they said "{each.text}"'
            for number, each in enumerate(corrections)
        ],
        "Story so far": [story.text] if story and news else [],
        "New": [f"{each.at:%Y-%m-%d}: {each.text}" for each in news],
    }
    return "\n\n".join("\n".join([f"{heading}:", *lines]) for heading, lines in sections.items() if lines)


def _usable(lessons: list[Lesson], count: int) -> list[Lesson]:
    return list(
        {each.number: each for each in lessons if 0 <= each.number < count and not holds_secret(each.text)}.values()
    )


def _patterns(knowledge: Knowledge) -> list[MemoryRow]:
    """Return the traits that were stated several times, and from which no rule has been proposed."""

    def is_new_pattern(trait: MemoryRow) -> bool:
        derived = knowledge.get_many(sources.derived_from(knowledge.tx, trait.item, "memory"))
        is_stable = len(sources.of(knowledge.tx, trait.item, "message")) >= _STABLE_AFTER
        return is_stable and not any(each.kind in ("proposal", "rule") for each in derived)

    return [trait for trait in knowledge.current("trait") if trait.category in _PATTERNS and is_new_pattern(trait)]


def _corrections(tx: Tx, scope_id: ScopeId) -> list[_Correction]:
    return tx.all(
        _Correction,
        """
        SELECT m.id, c.about, left(m.text, 300) AS text, coalesce((
            SELECT left(text, 300) FROM messages WHERE conversation_id = m.conversation_id AND seq = m.seq - 1
        ), '') AS after
        FROM corrections c JOIN messages m ON m.id = c.message_id WHERE m.scope_id = %(id)s ORDER BY m.id DESC LIMIT 10
        """,
        id=scope_id,
    )


def _note(knowledge: Knowledge, correction: _Correction, text: str) -> None:
    """Store what a correction taught. Only the latest few are kept for each tool, since they go into its prompts."""
    kind, tool = ("lesson", "") if correction.about == "memory" else ("hint", correction.about)
    knowledge.add(
        "lesson" if kind == "lesson" else "hint",
        text,
        [Item("message", correction.id)],
        origin="bethink",
        category=tool,
    )
    for old in [each for each in knowledge.current("lesson", "hint") if (each.kind, each.category) == (kind, tool)][
        :-_NOTES_PER_TOOL
    ]:
        knowledge.archive(old.id)
