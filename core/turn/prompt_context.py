"""What a turn shows its model besides the message. Each part has a budget of its own."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta

from core.agent import journal, toolset
from core.agent.journal import Journal
from core.agent.request import Request
from core.agent.toolset import ToolSet
from core.base.ids import Item, MessageId
from core.base.text import clip
from core.chat import attachments, sources, transcript
from core.chat.files.documents import PASSAGE_LENGTH
from core.db import scheduled_jobs
from core.feature import PromptLine, PromptQuery
from core.language.en import cues
from core.language.en.question import is_personal
from core.memory import candidates, index, packing, recent
from core.memory.candidates import MOST_CANDIDATES
from core.memory.hits import Hit
from core.memory.index import Found
from core.memory.recent import RecentMessage
from core.memory.search import search
from core.routing.router import likely_tools
from core.routing.topics import TOPIC_EXPIRY
from core.turn import specialists
from core.turn.routing import RoutedTurn
from core.turn.turn import Turn

_STILL_IN_VIEW = 6  # Messages after which a file or an image is no longer shown to a follow-up.
_MOST_IMAGES = 10
_LONGEST_IN_THREAD = 1500
_LEFT_OUT = "(An answer about outside text, which recall can find.)"

_EMBED_AFTER = timedelta(seconds=2)
_FILES_IN_PROMPT = 12_000  # characters of files, or of a thread, in one prompt

Sections = dict[str, Sequence[PromptLine]]
"""By heading."""


@dataclass(frozen=True)
class PromptContext:
    history: list[RecentMessage]
    journal: Journal
    tool_set: ToolSet
    epoch: int
    """Of the chat's scope. Forgetting raises it."""
    standing: list[Hit] = field(default_factory=list)
    """Profiles, rules and hints."""
    hits: list[Hit] = field(default_factory=list)
    remembered: Sections = field(default_factory=dict)
    """The features' sections that count as memory."""
    thread: str = ""
    passages: list[Found] = field(default_factory=list)
    """Of the files in view, the nearest to the question first."""
    has_more_passages: bool = False
    images: list[bytes] = field(default_factory=list)
    guidance: Sections = field(default_factory=dict)
    """Their other sections."""
    is_tainted: bool = False
    """Some of it is outside text, or was derived from some."""
    share: float = 1
    """How much of it is left, after it was cut to fit a model."""
    has_gaps: bool = False

    @property
    def was_needed(self) -> bool:
        """Whether it found more than earlier questions and their answers."""
        return bool(self.remembered) or any(
            hit.kind != "message" or (hit.origin != "bethink" and not cues.is_question(hit.text)) for hit in self.hits
        )

    @property
    def sources(self) -> list[Item]:
        shown = [item for hit in (*self.standing, *self.hits) for item in hit.sources]
        return shown + [line.source for lines in self.remembered.values() for line in lines if line.source]


def build_context(turn: Turn, request: Request, routed: RoutedTurn, epoch: int) -> PromptContext:
    tx, tuning, history = request.tx, request.settings.memory, routed.history
    so_far, route = journal.read(tx, turn.batch[0].id), routed.route
    expected = likely_tools(route) if route.mode == "act" or route.doubtful else []
    tools = toolset.select_tools(
        request, toolset.permitted_tools(request, request.tools()), turn.text, routed.vector, expected
    )
    tools = specialists.select_tools(tools, turn.specialist) if turn.specialist else tools
    follows_up = cues.refers_to_history(turn.text)
    by_reflex = bool(routed.reflex and routed.reflex.fires)
    likely = [*tools.likely, *(["recall"] if is_personal(turn.text) else [])]
    standing = packing.pack_standing(candidates.standing(tx, request.audience, likely, with_profile=not by_reflex))
    query = PromptQuery(request, route.intent, [hit.text for hit in standing if hit.kind == "rule"])
    guidance = _sections(query, is_memory=False)
    if by_reflex:
        return _mark_outside_text(
            request,
            PromptContext(
                recent.window(history[-2:], tuning, follows_up=False), so_far, tools, epoch, standing, guidance=guidance
            ),
        )
    shown = recent.window(history, tuning, follows_up=follows_up)
    whole = [said.id for said in shown if not said.text.endswith("…")]
    in_view = [said.id for said in history[-(_STILL_IN_VIEW if follows_up else 2) :] if said.attachments]
    in_view = [entry.message_id for entry in turn.batch if entry.attachments and entry.message_id] or in_view
    found = search(request.memory, turn.text, "strict", most=MOST_CANDIDATES, vector=routed.vector, skip=whole)
    if "notes" in tools.tools and any(hit.kind == "document" for hit in found):
        tools = replace(tools, likely=tuple(dict.fromkeys([*tools.likely, "notes"])))
    most_passages = _FILES_IN_PROMPT // PASSAGE_LENGTH + 1
    passages = _nearest_passages(turn, request, in_view, most_passages + 1) if in_view else []
    recalled = PromptContext(
        history=shown,
        standing=standing,
        hits=packing.pack([hit for hit in found if hit.message_id not in in_view]),
        thread=_thread(turn),
        passages=passages[:most_passages],
        has_more_passages=len(passages) > most_passages,
        images=attachments.images_of(tx, in_view)[-_MOST_IMAGES:] if in_view else [],
        journal=so_far,
        tool_set=tools,
        epoch=epoch,
        guidance=guidance,
        remembered=_sections(query, is_memory=True),
    )
    return _mark_outside_text(request, recalled, follows_up=follows_up)


def _mark_outside_text(request: Request, recalled: PromptContext, *, follows_up: bool = False) -> PromptContext:
    """Marks it if any of it leads back to outside text.

    An answer written beside such text is marked in turn, so the mark would pass down a conversation for ever.
    Those answers therefore leave the history when their topic has expired, and can then only be recalled.
    """
    tx, history = request.tx, {Item("message", said.id): said for said in recalled.history}
    outside = sources.outside_among(tx, [*history, *recalled.sources, *request.sources, *_quoted(request)])
    expired_at = request.event.sent_at - TOPIC_EXPIRY
    for item, said in list(history.items())[: -2 if follows_up else None]:
        if item in outside and said.origin == "bethink" and said.at < expired_at and item not in recalled.sources:
            history[item] = replace(said, text=_LEFT_OUT)
            outside.remove(item)
    is_unknown_quote = sum(bool(entry.quote) for entry in request.batch) > len(_quoted(request))
    is_tainted = bool(outside or is_unknown_quote or recalled.thread or recalled.passages or recalled.images)
    return replace(recalled, history=list(history.values()), is_tainted=is_tainted)


def _sections(query: PromptQuery, *, is_memory: bool) -> Sections:
    sections = [section for section in query.request.features.prompt_sections if section.is_memory == is_memory]
    return {section.heading: lines for section in sections if (lines := section.lines(query))}


def _quoted(request: Request) -> list[Item]:
    chat_id = request.conversation.chat_id
    found = (transcript.locate(request.tx, chat_id, entry.reply_to) for entry in request.batch if entry.quote)
    return [Item("message", message.id) for message in found if message]


def epoch_of(request: Request, *, lock: bool = False) -> int:
    """With `lock`, nothing that this chat can read is forgotten until the transaction ends."""
    return int(
        request.tx.value(
            f"SELECT epoch FROM scopes WHERE id = %(id)s {'FOR SHARE' if lock else ''}", id=request.audience.own
        )
    )


def discard_if_stale(request: Request, recalled: PromptContext) -> bool:
    """Whether something was forgotten while the model wrote. If so the event stays open, and is answered afresh."""
    if is_stale := epoch_of(request, lock=True) != recalled.epoch:
        journal.clear_reads(request.tx, recalled.journal)
    return is_stale


def note_use(request: Request, recalled: PromptContext) -> None:
    """As a turn ends: what it drew on grows stronger, and its reply is to be embedded."""
    index.note_use(request.tx, [*recalled.sources, *recalled.journal.drawn_from], request.now)
    if not request.embedder.is_off:
        due_at = request.now + _EMBED_AFTER
        scheduled_jobs.plan(request.tx, index.JOB_KIND, request.audience.own, due_at, request.conversation.chat_id)


def _thread(turn: Turn) -> str:
    """Its root, and as many of its latest messages as fit."""
    thread = next((each for each in turn.attachments if each.kind == "thread"), None)
    if thread and thread.problem:
        return f"(It could not be read: {thread.problem}.)"
    heard = filter(turn.conversation.may_hear, thread.overheard if thread else [])
    lines = [f"{said.speaker}: {clip(said.text, _LONGEST_IN_THREAD)}" for said in heard]
    while sum(map(len, lines)) > _FILES_IN_PROMPT and len(lines) > 1:
        del lines[1]
    return "\n".join(lines)


def _nearest_passages(turn: Turn, request: Request, message_ids: list[MessageId], most: int) -> list[Found]:
    return index.find(
        request.tx,
        request.audience,
        request.embedder,
        turn.text,
        similar=-1,
        kinds=["passage"],
        among=message_ids,
        most=most,
    )
