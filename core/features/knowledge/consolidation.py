"""One batch of messages becomes a gist, an episode, concepts and facts: in one model call, and one transaction."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from core.base.ids import Item, ScopeId
from core.base.text import clip, ends_as_question
from core.db.database import Tx
from core.db.runtime import Runtime
from core.db.scheduled_jobs import ScheduledJob
from core.features.knowledge import learning_run, proposals, scheduling
from core.features.knowledge.hooks import BatchLearned, UpcomingWanted
from core.features.knowledge.learning_run import LearningRun, MemoryChanged
from core.features.knowledge.proposals import BatchMessage, Consolidation, InvalidProposal, Operation
from core.features.moments.store import PIN_SALIENCE
from core.language import cues, patterns
from core.llm.models import Models
from core.llm.prompts import prompt
from core.llm.types import ModelRefused, PromptTooLong, RequestDeferred, TooSlow, UnusableAnswer
from core.memory import corrections, index, snapshot
from core.memory.knowledge import Knowledge, MemoryRow, raise_salience, words_of
from core.people.secrets.detection import holds_secret

log = logging.getLogger(__name__)

_OVERHEAD = 30
_SHORTEST_EXCERPT = 200
_BATCH_LENGTH = 9000  # characters
_OWN_EXCERPT = 160  # characters of each of Bethink's replies in a batch
_CALL_OVERHEAD = 7000  # characters of instructions, nearby memory and answer, for the estimate of an import
_MOST_NEARBY = 30
_MOST_TRIES = 3


@dataclass(frozen=True)
class _PromptMaterial:
    """What the model is shown."""

    batch: list[BatchMessage]
    nearby: list[MemoryRow]
    background: Mapping[str, list[str]]
    longest_message: int

    def reduced(self, *, is_too_long: bool) -> "_PromptMaterial | None":
        """Return about half as much, or None if there is nothing more to leave out.

        Later messages wait for the next run.
        """
        said = sum(min(len(message.text), self.longest_message) for message in self.batch)
        if is_too_long and sum(len(clip(known.text, 200)) for known in self.nearby) > said:
            return replace(self, nearby=self.nearby[: len(self.nearby) // 2])
        if len(self.batch) > 1:
            return replace(self, batch=self.batch[: len(self.batch) // 2])
        if self.nearby or any(self.background.values()):
            return replace(self, nearby=[], background={})
        if is_too_long and said > _SHORTEST_EXCERPT:
            return replace(self, longest_message=said // 2)
        return None


def run(runtime: Runtime, models: Models, job: ScheduledJob) -> datetime | None:
    tuning = runtime.settings.learning
    with runtime.database.transaction() as tx:
        work = learning_run.begin(tx, runtime, models, job.subject)
        if work is None or not (batch := _next_batch(tx, work.scope_id)):
            return None
        if capped_until := work.capped_until(tx):
            return capped_until
        nearby = _related_memories(work.knowledge(tx), models, batch)
        background = {
            "Lessons from earlier mistakes": [lesson.text for lesson in work.knowledge(tx).current("lesson")],
            "Coming up": runtime.features.ask(UpcomingWanted(tx, work)) or [],
        }
    shown, proposed = _ask_until_accepted(work, models, _PromptMaterial(batch, nearby, background, _BATCH_LENGTH))
    batch, nearby = shown.batch, shown.nearby
    if isinstance(proposed, Exception):
        with runtime.database.transaction() as tx:
            tries = tx.value(
                "UPDATE scopes SET bad_batches = bad_batches + 1 WHERE id = %(id)s RETURNING bad_batches",
                id=work.scope_id,
            )
        log.warning("consolidation.invalid scope=%d try=%d %s", work.scope_id, tries, proposed)
        if tries < _MOST_TRIES:
            return work.now + timedelta(seconds=tuning.idle)
        proposed = None  # The messages stay searchable as they are.
    with work.committing() as knowledge:
        _close(knowledge, batch, nearby)
        if proposed:
            _commit(work, knowledge, proposed, batch, {known.id: known for known in nearby})
            runtime.features.notify(BatchLearned(work, knowledge, proposed, batch))
        snapshot.refresh(knowledge)  # Even if nothing is new, some of it may have faded.
        is_behind = bool(_next_batch(knowledge.tx, work.scope_id, until=work.now - timedelta(seconds=tuning.idle)))
        has_more = bool(_next_batch(knowledge.tx, work.scope_id))
    return work.now + timedelta(seconds=0 if is_behind else tuning.idle, microseconds=1) if has_more else None


def _next_batch(tx: Tx, scope_id: ScopeId, until: datetime | None = None) -> list[BatchMessage]:
    """Return the oldest waiting messages that fit.

    Bethink's own are there only as context, so little of them is shown.
    """
    waiting = tx.all(
        BatchMessage,
        """
        SELECT m.id, m.origin, m.author_id, coalesce(m.speaker, a.name, 'Bethink') AS speaker, m.at,
               left(m.text, CASE m.origin WHEN 'bethink' THEN %(own)s ELSE %(theirs)s END) AS text
        FROM messages m LEFT JOIN accounts a ON a.id = m.author_id
        WHERE m.scope_id = %(id)s AND m.searchable AND m.consolidation = 'waiting' AND m.seq IS NOT NULL
        AND m.at <= coalesce(%(until)s, m.at) ORDER BY m.id LIMIT 200
        """,
        id=scope_id,
        own=_OWN_EXCERPT,
        theirs=_BATCH_LENGTH // 3,
        until=until,
    )
    left = _BATCH_LENGTH
    return [message for message in waiting if (left := left - len(message.text) - _OVERHEAD) >= 0]


def _is_worth_learning(message: BatchMessage) -> bool:
    """Return whether it is worth learning from. A batch of nothing but general questions is not worth a call."""
    return message.origin != "bethink" and (not ends_as_question(message.text) or cues.may_speak_of_self(message.text))


def _related_memories(knowledge: Knowledge, models: Models, batch: Sequence[BatchMessage]) -> list[MemoryRow]:
    """Return what the model is shown as known.

    That is all of it while there is little, and then what is nearest to each statement, and the latest.
    """
    known = knowledge.current("fact", "trait", "note")
    if len(known) <= _MOST_NEARBY:
        return known
    rankings = [
        index.find(
            knowledge.tx,
            knowledge.audience,
            models.embedder,
            message.text,
            similar=0.2,
            kinds=["fact", "trait", "note"],
            most=6,
        )
        for message in batch
        if message.origin == "member" and _is_worth_learning(message)
    ]
    rank: dict[int, int] = {}
    for ranking in rankings:
        for place, found in enumerate(ranking):
            rank[found.id] = min(place, rank.get(found.id, place))
    return sorted(known, key=lambda each: (rank.get(each.id, len(known)), -each.id))[:_MOST_NEARBY]


def _ask_until_accepted(
    work: LearningRun, models: Models, shown: _PromptMaterial
) -> tuple[_PromptMaterial, Consolidation | InvalidProposal | ModelRefused | None]:
    """Show the model less for as long as it refuses, so that one flagged or long message costs no other.

    Returns what it was shown last, with its proposal or the failure. Neither, if there was nothing to ask about.
    """
    while any(map(_is_worth_learning, shown.batch)):
        try:
            return shown, _ask(work, models, shown)
        except (InvalidProposal, UnusableAnswer) as problem:
            return shown, problem
        except RequestDeferred:  # Fewer messages at a time may pass, and none is given up.
            if len(shown.batch) == 1:
                raise
            shown = replace(shown, batch=shown.batch[: len(shown.batch) // 2])
        except ModelRefused as refusal:
            if not (less := shown.reduced(is_too_long=isinstance(refusal, PromptTooLong | TooSlow))):
                if isinstance(refusal, PromptTooLong):  # The window has no room for any message.
                    raise
                return shown, refusal
            shown = less
    return shown, None


def _ask(work: LearningRun, models: Models, shown: _PromptMaterial) -> Consolidation:
    zone = work.payer.zone(work.runtime.settings)

    def line(message: BatchMessage) -> str:
        number = f"[{message.id}] " if message.origin == "member" else ""
        said = clip(" ".join(message.text.split()), shown.longest_message)
        return f"{number}{message.at.astimezone(zone):%a %Y-%m-%d} {message.speaker}: {said}"

    sections = {
        **shown.background,
        "Known": [f"id {each.id}, {each.at:%Y-%m-%d}: {clip(each.text, 200)}" for each in shown.nearby],
        "New messages": [line(message) for message in shown.batch],
    }
    text = "\n\n".join("\n".join([f"{heading}:", *lines]) for heading, lines in sections.items() if lines)
    proposed = models.structured("background", Consolidation, prompt("consolidate"), text, work.payer)
    proposals.check(proposed, shown.batch, shown.nearby)
    return proposed


def _close(knowledge: Knowledge, batch: list[BatchMessage], nearby: list[MemoryRow]) -> None:
    tx, scope_id = knowledge.tx, knowledge.audience.own
    still_held = [known for known in knowledge.get_many(each.id for each in nearby) if known.valid_to is None]
    ids = {message.id for message in batch}
    still_waiting = [message for message in _next_batch(tx, scope_id) if message.id in ids]
    if still_waiting != batch or len(still_held) != len(nearby):
        raise MemoryChanged
    tx.run("UPDATE messages SET consolidation = 'done' WHERE id = ANY(%(ids)s)", ids=list(ids))
    tx.run("UPDATE scopes SET bad_batches = 0 WHERE id = %(id)s", id=scope_id)


def _commit(
    work: LearningRun,
    knowledge: Knowledge,
    proposed: Consolidation,
    batch: list[BatchMessage],
    nearby: dict[int, MemoryRow],
) -> None:
    settings = work.runtime.settings
    everything = [Item("message", message.id) for message in batch]
    at = batch[-1].at
    by_id = {int(message.id): message for message in batch}
    stated = [
        (memory_id, operation.text)
        for operation in proposed.operations
        if not holds_secret(operation.text) and (memory_id := _apply(knowledge, operation, by_id, nearby))
    ]
    if proposed.gist.strip() and not holds_secret(proposed.gist):
        knowledge.add("gist", proposed.gist, everything, origin="bethink", at=at)
    if (episode := proposed.episode) and episode.text.strip() and not holds_secret(episode.text):
        episode_id = knowledge.add(
            "episode", episode.text, everything, origin="bethink", at=at, salience=episode.salience
        )
        stated.append((episode_id, episode.text))
        if pinned := knowledge.tx.column(
            "SELECT message_id FROM moments WHERE message_id = ANY(%(ids)s)", ids=list(by_id)
        ):
            raise_salience(knowledge.tx, pinned, PIN_SALIENCE)
    _link_concepts(knowledge, proposed, batch, stated)
    scheduling.after_change(
        knowledge.tx, settings, work.scope_id, work.chat_id, work.now, zone=work.payer.zone(settings)
    )


def _apply(
    knowledge: Knowledge, operation: Operation, batch: dict[int, BatchMessage], nearby: dict[int, MemoryRow]
) -> int | None:
    """Apply an operation, and return the memory that now holds its text, if it has one."""
    if operation.op in ("merge", "link"):
        assert operation.id
        assert operation.other
        if operation.op == "merge":
            knowledge.merge(operation.id, operation.other)
        else:
            knowledge.link(operation.id, operation.other, operation.text or "related")
        return None
    cited = [Item("message", source) for source in operation.sources]
    said = max((batch[source] for source in operation.sources), key=lambda message: message.at)
    old = nearby.get(operation.id or 0)
    same = old if operation.op == "reinforce" else knowledge.same_as(operation.text, "fact", "trait")
    if same:  # A repeated fact stays one fact, whatever the model called it.
        knowledge.reinforce(same.id, cited)
        memory_id = same.id
    else:
        memory_id = knowledge.add(
            operation.kind,
            operation.text.strip(),
            cited,
            author_id=said.author_id,
            at=said.at,
            category=operation.category,
            confidence=operation.confidence,
        )
        corrections.end_if_corrected(knowledge, knowledge.get_many([memory_id])[0])
    if old and old.id != memory_id and operation.op == "contradict":
        knowledge.dispute(memory_id, old.id)
    elif old and old.id != memory_id and operation.op == "supersede":
        if said.at >= old.at:
            corrections.supersede(knowledge, old, replace(knowledge.get_many([memory_id])[0], at=said.at))
        else:  # Imported history can be older than what is known, and then it is the one that is past.
            knowledge.end(memory_id, old.at)
            knowledge.link(old.id, memory_id, "supersedes")
    return memory_id


def _link_concepts(
    knowledge: Knowledge, proposed: Consolidation, batch: list[BatchMessage], stated: list[tuple[int, str]]
) -> None:
    """Add the concepts, and links them to each other and to whatever names them."""
    known = {each.title.casefold(): each for each in knowledge.current("concept")}
    concepts = {name: each.id for name, each in known.items()}
    at = max(message.at for message in batch)
    for concept in proposed.concepts:
        name = concept.name.casefold()
        described = f"{concept.name} {concept.text}"
        if holds_secret(described):
            continue
        # "She is ill" is behind a description as much as the message that gave her name.
        words = {word for word in words_of(described) if len(word) > 2}
        behind = [message for message in batch if _names(message.text, name) or words & set(words_of(message.text))]
        cited = [Item("message", message.id) for message in behind or batch]
        if name not in concepts:
            concepts[name] = knowledge.add("concept", concept.text, cited, origin="bethink", title=concept.name, at=at)
        elif (old := known.get(name)) and concept.text.strip() not in ("", old.text) and at >= old.at:
            knowledge.reword(old.id, concept.text.strip(), cited, at)
        else:
            knowledge.reinforce(concepts[name], [])
    for relation in proposed.relations:
        if (one := concepts.get(relation.concept.casefold())) and (other := concepts.get(relation.other.casefold())):
            knowledge.link(one, other, relation.relation)
    for memory_id, text in stated:
        for name, concept_id in concepts.items():
            if _names(text, name):
                knowledge.link(memory_id, concept_id, "about")


def _names(text: str, name: str) -> bool:
    return set(words_of(name)) <= set(words_of(text)) or (patterns.is_unspaced(name) and name in text)


def estimate(tx: Tx, scope_id: ScopeId) -> tuple[int, int, int]:
    """Return the messages, model calls and tokens that learning the held history would take."""
    messages, characters = tx.value(
        f"""
        SELECT ARRAY[count(*), coalesce(sum(
            {_OVERHEAD} + least(length(text), CASE origin WHEN 'bethink' THEN %(own)s ELSE %(theirs)s END)
        ), 0)]::bigint[]
        FROM messages WHERE scope_id = %(id)s AND searchable AND consolidation = 'held'
        """,
        id=scope_id,
        own=_OWN_EXCERPT,
        theirs=_BATCH_LENGTH // 3,
    )
    calls = max(-(-characters // _BATCH_LENGTH), -(-messages // 200))
    return messages, calls, (characters + calls * _CALL_OVERHEAD) // 4


def release_held(tx: Tx, scope_id: ScopeId) -> None:
    tx.run(
        "UPDATE messages SET consolidation = 'waiting' WHERE scope_id = %(id)s AND consolidation = 'held'", id=scope_id
    )
