"""Gathers what a turn could show its model besides the message. `fitting` then chooses what there is room for."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta

from core.agent import journal, toolset
from core.agent.journal import Journal
from core.agent.request import Request
from core.agent.toolset import ToolSet
from core.base.events import Overheard
from core.base.ids import Item, MessageId
from core.chat import attachments, chats, sources, tool_results, transcript
from core.chat.inbox import InboxEvent
from core.db import scheduled_jobs
from core.feature import PromptLine, PromptQuery
from core.language import cues
from core.memory import index, packing, recent
from core.memory.hits import Hit
from core.memory.search import MOST_FOR_A_TURN, search
from core.memory.standing import standing_memories
from core.routing.router import likely_tools
from core.turn import shown_files, specialists, thread
from core.turn.budget import budget_for
from core.turn.conversation import ConversationSoFar, bears_on_earlier_talk
from core.turn.routing import RoutedTurn
from core.turn.shown_files import SentFiles, ShownFiles
from core.turn.turn import Turn
from core.turn.view import Note, View

_LATELY = 6  # Messages after which an image is no longer shown, nor a long file searched for each question.
_MOST_IMAGES = 10
_EMBED_AFTER = timedelta(seconds=2)

Sections = dict[str, Sequence[PromptLine]]
"""By heading."""


@dataclass(frozen=True, kw_only=True)
class PromptContext:
    journal: Journal
    tool_set: ToolSet
    epoch: int
    """Of the chat's scope. Forgetting raises it."""
    conversation: ConversationSoFar | None = None
    view: View = field(default_factory=View)
    """What is shown of the conversation."""
    with_results: Sequence[MessageId] = ()
    """The answers in view for which the tools' results can still be opened."""
    kept_tools: list[str] = field(default_factory=list)
    """What the conversation's last turn left for this one."""
    standing: list[Hit] = field(default_factory=list)
    """Profiles, rules and hints."""
    hits: list[Hit] = field(default_factory=list)
    remembered: Sections = field(default_factory=dict)
    """The features' sections that count as memory."""
    guidance: Sections = field(default_factory=dict)
    """Their other sections."""
    thread: list[Overheard] = field(default_factory=list)
    """What people said in the thread, as its platform has it."""
    thread_problem: str = ""
    files: list[SentFiles] = field(default_factory=list)
    shown_files: ShownFiles = field(default_factory=ShownFiles)
    images: list[bytes] = field(default_factory=list)
    is_tainted: bool = False
    """Some of it is outside text, or was derived from some."""
    share: float = 1
    """How much of it is left, after a model has refused it as too long."""
    result_tokens: int | None = None
    """The room for all of the tools' results."""
    has_gaps: bool = False
    """Something is left out that has no mark of its own."""

    @property
    def was_needed(self) -> bool:
        """Whether it found more than earlier questions and their answers."""
        return bool(self.remembered) or any(
            hit.kind != "message" or (hit.origin != "bethink" and not cues.is_question(hit.text)) for hit in self.hits
        )

    @property
    def shows_outside_text(self) -> bool:
        """Whether the conversation, with its thread and its files, holds any."""
        return self.view.is_tainted or bool(self.thread or self.files or self.images)

    def in_view(self, batch: Sequence[InboxEvent]) -> list[Item] | None:
        """Return the items shown that may hold outside text, or None if some of that is no item."""
        has_outside_note = any(isinstance(line, Note) and line.is_outside for line in self.view.lines)
        if self.thread or self.files or self.images or has_outside_note or any(event.quote for event in batch):
            return None
        return [*(Item("message", each.id) for each in self.view.messages if each.is_outside), *self.sources]

    @property
    def sources(self) -> list[Item]:
        shown = [item for hit in (*self.standing, *self.hits) for item in hit.sources]
        return shown + [line.source for lines in self.remembered.values() for line in lines if line.source]


def build_context(turn: Turn, request: Request, routed: RoutedTurn, epoch: int) -> PromptContext:
    head, event = turn.batch[0], request.event
    tx = request.tx
    tokens = budget_for(turn.models, "reply", request.settings).conversation
    # A turn that stopped to ask has its own message in the history.
    own_seq = recent.position_of(tx, event.message_id).seq if event.is_resumed and event.message_id else None
    last_seq = own_seq - 1 if own_seq else None
    history = recent.read_with_parent(
        tx, request.audience, turn.conversation, event.topic_id, tokens, last_seq=last_seq
    )
    # A scheduled prompt goes on from nothing, so for it all outside text has expired.
    is_scheduled = head.kind == "prompt"
    conversation = ConversationSoFar(history, head.sent_at + recent.SILENCE if is_scheduled else head.sent_at)
    kept_tools = chats.tools_of_topic(tx, event.topic_id)
    tools = _select_tools(turn, request, routed, [] if conversation.is_resuming and not is_scheduled else kept_tools)
    standing = standing_memory(request, tools)
    query = PromptQuery(request, routed.route.intent, [hit.text for hit in standing if hit.kind == "rule"])
    context = PromptContext(
        journal=journal.read(tx, head.id) if head.has_journal else Journal(head.id),
        tool_set=tools,
        epoch=epoch,
        kept_tools=kept_tools,
        standing=standing,
        guidance=_sections(query, is_memory=False),
        thread=thread.heard(request, turn.attachments),
        thread_problem=thread.problem(turn.attachments),
    )
    context = with_conversation(request, context, conversation, tokens)
    if not (routed.reflex and routed.reflex.fires):
        context = _with_recall(request, context, routed, query)
    is_tainted = _is_tainted(request, context)
    if is_scheduled or not context.view.hides_outside_text:
        return replace(context, is_tainted=is_tainted)
    if is_tainted or bears_on_earlier_talk(request, conversation, routed.vector):
        context = with_conversation(request, context, replace(conversation, hides_expired=False), tokens)
        hits = [hit for hit in context.hits if not (hit.kind == "message" and hit.id in context.view.whole)]
        return replace(context, hits=hits, is_tainted=True)
    return context


def with_conversation(
    request: Request, context: PromptContext, conversation: ConversationSoFar, tokens: int
) -> PromptContext:
    """Add what is in view of the conversation, with its files and images, and those of the messages being answered."""
    in_view = conversation.view(tokens)
    messages = in_view.messages
    outside_answers = [each.id for each in messages if each.is_outside and each.origin == "bethink"]
    with_results = tool_results.held_for(request.tx, outside_answers) if outside_answers else ()
    context = replace(context, conversation=conversation, view=in_view, with_results=with_results)
    present = conversation.may_show_files_of(messages)
    new = [event.message_id for event in request.batch if event.attachments and event.message_id]
    if sent := [each.id for each in present if each.attachments] + new:
        lately = new or [each.id for each in present[-_LATELY:] if each.attachments]
        images = attachments.images_of(request.tx, lately)[-_MOST_IMAGES:]
        return replace(context, files=shown_files.read_latest(request, sent, lately), images=images)
    return context


def standing_memory(request: Request, tools: ToolSet) -> list[Hit]:
    """Return the profiles, and the rules and hints that apply with these tools."""
    return packing.pack_standing(standing_memories(request.tx, request.audience, tools.offered, with_profile=True))


def _select_tools(turn: Turn, request: Request, routed: RoutedTurn, kept: Sequence[str]) -> ToolSet:
    route = routed.route
    expected = likely_tools(route) if route.mode == "act" or route.doubtful else []
    tools = toolset.permitted_tools(request, request.tools())
    tools = toolset.select_tools(request, tools, turn.text, routed.vector, expected)
    tools = toolset.with_common_tools(tools, turn.text, turn.language.code)
    tools = toolset.with_standing_tools(tools, kept)
    return specialists.select_tools(tools, turn.specialist) if turn.specialist else tools


def _with_recall(request: Request, context: PromptContext, routed: RoutedTurn, query: PromptQuery) -> PromptContext:
    found = search(
        request.memory, request.text, "strict", most=MOST_FOR_A_TURN, vector=routed.vector, skip=context.view.whole
    )
    tools = context.tool_set
    if "notes" in tools.tools and any(hit.kind == "document" for hit in found):
        tools = replace(tools, likely=tuple(dict.fromkeys([*tools.likely, "notes"])))
    searched = {sent.message_id for sent in context.files if sent.nearest}
    hits = packing.pack([hit for hit in found if not (hit.kind == "passage" and hit.message_id in searched)])
    return replace(context, tool_set=tools, hits=hits, remembered=_sections(query, is_memory=True))


def _is_tainted(request: Request, context: PromptContext) -> bool:
    """Return whether any of it is outside text, or leads back to some."""
    if context.shows_outside_text:
        return True
    quoted = _quoted(request)
    has_unknown_quote = sum(bool(event.quote) for event in request.batch) > len(quoted)
    return has_unknown_quote or bool(sources.outside_among(request.tx, [*context.sources, *request.sources, *quoted]))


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
    """Strengthen what a finished turn drew on, and plan the splitting and embedding of what was said in it."""
    index.note_use(request.tx, [*context.sources, *context.journal.drawn_from], request.now)
    due_at = request.now + _EMBED_AFTER
    scheduled_jobs.plan(request.tx, index.JOB_KIND, request.audience.own, due_at, request.conversation.chat_id)
