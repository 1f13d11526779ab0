"""One batch of events in a worker's hands, and the ways in which it can speak and end."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from core.agent import journal, named_reads, summary
from core.agent.context import LoopContext
from core.agent.journal import Journal
from core.agent.request import Request
from core.agent.toolbox import Toolbox
from core.agent.tools import Tool
from core.agent.toolset import ToolSet
from core.base.ids import Item
from core.base.replies import Reply
from core.base.signals import Progress
from core.chat import chats, inbox, outbox, tool_results
from core.chat.attachments import FetchedAttachment
from core.chat.chats import Conversation
from core.chat.inbox import Ending, InboxEvent
from core.chat.languages import ChatLanguage
from core.db.leases import Lease
from core.db.runtime import Runtime
from core.feature import Specialist
from core.hooks import ReplyPosted, TurnEnded
from core.llm.models import Models
from core.people.accounts import Account
from core.people.secrets.masking import PLACEHOLDER

_LONGEST_REMARK = 400  # characters


@dataclass(frozen=True)
class Turn:
    runtime: Runtime
    models: Models
    toolbox: Toolbox
    lease: Lease
    conversation: Conversation
    asker: Account
    batch: tuple[InboxEvent, ...]
    language: ChatLanguage
    attachments: tuple[FetchedAttachment, ...] = ()
    specialist: Specialist | None = None

    @property
    def text(self) -> str:
        return "\n".join(event.text for event in self.batch)

    @contextmanager
    def fenced(self) -> Iterator[Request]:
        """Yield a request whose transaction can commit only while this worker still holds the conversation."""
        runtime = self.runtime
        with runtime.database.transaction() as tx:
            self.lease.check(tx)
            audience = chats.audience_of(tx, self.conversation)
            yield Request(
                tx,
                runtime.settings,
                runtime.signals,
                self.models.embedder,
                runtime.clock.now(),
                self.conversation,
                audience,
                self.asker,
                self.batch,
                runtime.features,
                self._tools,
            )

    def _tools(self) -> list[Tool]:
        own_tools = self.specialist.own_tools if self.specialist else ()
        return [*self.runtime.features.tools.values(), *own_tools, *self.toolbox.tools()]

    def loop_context(self, tool_set: ToolSet, so_far: Journal) -> LoopContext:
        own_words = "\n".join(event.text for event in self.batch if event.origin == "member" and event.message_id)
        return LoopContext(
            runtime=self.runtime,
            models=self.models,
            lease=self.lease,
            asker=self.asker,
            fenced=self.fenced,
            show_progress=self.show_progress,
            tool_set=tool_set,
            journal=so_far,
            request_text=self.text,
            own_words=own_words,
        )

    def show_progress(self, text: str) -> None:
        conversation = self.conversation
        event = self.batch[-1]
        if event.lane != "task":  # A task shows its progress on its card.
            progress = Progress(conversation.chat_id, conversation.id, event.id, event.platform_id, text)
            self.runtime.signals.tell_gateway(conversation.platform, progress)

    def finish(
        self,
        request: Request,
        reply: Reply | None,
        *,
        ending: Ending = "done",
        drawn_from: Iterable[Item] = (),
        searchable: bool = False,
        is_tainted: bool = False,
        is_traced: bool = False,
    ) -> None:
        """Store the exchange, end the events and queue the reply.

        What the tools changed is confirmed after it. A short reply and the first confirmation are one message.
        With `is_traced`, `is_tainted` already accounts for all that the reply was drawn from.
        """
        so_far = journal.close(request.tx, self.batch)
        inbox.finish(request.tx, self.batch, ending, request.now)
        drawn_from = [*drawn_from, *so_far.drawn_from]
        is_tainted = is_tainted or so_far.is_tainted
        if ending != "done" and reply and request.event.kind != "step":
            reply = Reply(summary.with_answer(reply.text, so_far))
        features = request.features
        features.notify(TurnEnded(request, ending, so_far, reply, is_searchable=searchable))
        confirmations = so_far.confirmations
        if reply:
            posted = confirmations.pop(0) if confirmations and _fits_above_a_card(reply) else reply
            if posted is reply:
                outbox_id = request.say(
                    reply, drawn_from, searchable=searchable, is_tainted=is_tainted, is_traced=is_traced
                )
            else:
                outbox_id = request.say(posted.under(reply.text), drawn_from, is_tainted=is_tainted)
                outbox.keep_lead(request.tx, outbox_id, reply.text)
            if results := self._outside_results(so_far):
                listed = named_reads.listed_addresses(so_far, self.toolbox.tools())
                tool_results.keep(request.tx, outbox_id, results, listed)
            features.notify(ReplyPosted(request, posted, outbox_id))
        for confirmation in confirmations:
            outbox_id = request.say(confirmation, is_tainted=is_tainted)
            features.notify(ReplyPosted(request, confirmation, outbox_id))

    def _outside_results(self, so_far: Journal) -> str:
        """Return what external tools returned. What the others did can be looked up again."""
        if not so_far.results:
            return ""
        external = {tool.name for tool in self.toolbox.tools()}
        returned = (each for each in so_far.results if each.ending == "done" and each.call.name in external)
        return "\n\n".join(f"{each.call.name} returned:\n{each.whole_report}" for each in returned)


def _fits_above_a_card(reply: Reply) -> bool:
    """Return whether it is only a remark. A longer answer stays apart, where pressing a button cannot overwrite it."""
    is_plain = not (reply.card or reply.files or PLACEHOLDER.search(reply.text) or reply.text.count("```") % 2)
    return is_plain and len(reply.text) <= _LONGEST_REMARK
