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
    """Gather the history, memories, files and tools that the model is to be shown."""
    tx = request.tx
    tuning = request.settings.memory
    history = routed.history
    route = routed.route
    so_far = journal.read(tx, turn.batch[0].id)
    expected = likely_tools(route) if route.mode == "act" or route.doubtful else []
    permitted = toolset.permitted_tools(request, request.tools())
    tools = toolset.select_tools(request, permitted, turn.text, routed.vector, expected)
    if turn.specialist:
        tools = specialists.select_tools(tools, turn.specialist)
    follows_up = cues.refers_to_history(turn.text)
    by_reflex = bool(routed.reflex and routed.reflex.fires)
    likely = list(tools.likely)
    if is_personal(turn.text):
        likely.append("recall")
    standing = packing.pack_standing(candidates.standing(tx, request.audience, likely, with_profile=not by_reflex))
    query = PromptQuery(request, route.intent, [hit.text for hit in standing if hit.kind == "rule"])
    guidance = _sections(query, is_memory=False)
    if by_reflex:
        shown = recent.window(history[-2:], tuning, follows_up=False)
        context = PromptContext(shown, so_far, tools, epoch, standing, guidance=guidance)
        return _mark_outside_text(request, context)
    shown = recent.window(history, tuning, follows_up=follows_up)
    whole = [message.id for message in shown if not message.text.endswith("…")]
    in_view = [event.message_id for event in turn.batch if event.attachments and event.message_id]
    if not in_view:
        latest = history[-_STILL_IN_VIEW:] if follows_up else history[-2:]
        in_view = [message.id for message in latest if message.attachments]
    found = search(request.memory, turn.text, "strict", most=MOST_CANDIDATES, vector=routed.vector, skip=whole)
    if "notes" in tools.tools and any(hit.kind == "document" for hit in found):
        tools = replace(tools, likely=tuple(dict.fromkeys([*tools.likely, "notes"])))
    most_passages = _FILES_IN_PROMPT // PASSAGE_LENGTH + 1
    passages = _nearest_passages(turn, request, in_view, most_passages + 1) if in_view else []
    context = PromptContext(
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
    return _mark_outside_text(request, context, follows_up=follows_up)


def _mark_outside_text(request: Request, context: PromptContext, *, follows_up: bool = False) -> PromptContext:
    """Mark the context as tainted if any of it leads back to outside text.

    An answer written beside such text is marked in turn, so the mark would pass down a conversation for ever.
    Those answers therefore leave the history when their topic has expired, and can then only be recalled.
    """
    tx = request.tx
    history = {Item("message", message.id): message for message in context.history}
    outside = sources.outside_among(tx, [*history, *context.sources, *request.sources, *_quoted(request)])
    expired_at = request.event.sent_at - TOPIC_EXPIRY
    may_expire = list(history.items())
    if follows_up:  # It may be about the last exchange.
        may_expire = may_expire[:-2]
    for item, message in may_expire:
        if item in outside and message.origin == "bethink" and message.at < expired_at and item not in context.sources:
            history[item] = replace(message, text=_LEFT_OUT)
            outside.remove(item)
    is_unknown_quote = sum(bool(event.quote) for event in request.batch) > len(_quoted(request))
    is_tainted = bool(outside or is_unknown_quote or context.thread or context.passages or context.images)
    return replace(context, history=list(history.values()), is_tainted=is_tainted)


def _sections(query: PromptQuery, *, is_memory: bool) -> Sections:
    sections = [section for section in query.request.features.prompt_sections if section.is_memory == is_memory]
    return {section.heading: lines for section in sections if (lines := section.lines(query))}


def _quoted(request: Request) -> list[Item]:
    chat_id = request.conversation.chat_id
    found = (transcript.locate(request.tx, chat_id, event.reply_to) for event in request.batch if event.quote)
    return [Item("message", message.id) for message in found if message]


def epoch_of(request: Request, *, lock: bool = False) -> int:
    """Return the epoch of the chat's scope.

    With `lock`, nothing that this chat can read is forgotten until the transaction ends.
    """
    return int(
        request.tx.value(
            f"SELECT epoch FROM scopes WHERE id = %(id)s {'FOR SHARE' if lock else ''}", id=request.audience.own
        )
    )


def discard_if_stale(request: Request, context: PromptContext) -> bool:
    """Discard what the turn has read if something was forgotten while the model wrote, and return whether it was.

    If so the event stays open, and is answered afresh.
    """
    is_stale = epoch_of(request, lock=True) != context.epoch
    if is_stale:
        journal.clear_reads(request.tx, context.journal)
    return is_stale


def note_use(request: Request, context: PromptContext) -> None:
    """Strengthen what a finished turn drew on, and plan the embedding of its reply."""
    index.note_use(request.tx, [*context.sources, *context.journal.drawn_from], request.now)
    if not request.embedder.is_off:
        due_at = request.now + _EMBED_AFTER
        scheduled_jobs.plan(request.tx, index.JOB_KIND, request.audience.own, due_at, request.conversation.chat_id)


def _thread(turn: Turn) -> str:
    """Return the thread's root, and as many of its latest messages as fit."""
    thread = next((each for each in turn.attachments if each.kind == "thread"), None)
    if thread and thread.problem:
        return f"(It could not be read: {thread.problem}.)"
    heard = filter(turn.conversation.may_hear, thread.overheard if thread else [])
    lines = [f"{message.speaker}: {clip(message.text, _LONGEST_IN_THREAD)}" for message in heard]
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
