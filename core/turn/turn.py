"""One batch of events in a worker's hands, and the ways in which it can speak and end."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from core.act import journal
from core.act.request import Request
from core.delivery import chats, inbox
from core.delivery.attachments import Fetched
from core.delivery.chats import Conversation
from core.delivery.inbox import Ending, Entry
from core.ids import Item
from core.install import Install
from core.learning import plans
from core.leases import Lease
from core.models.models import Models
from core.people.accounts import Account
from core.replies import Reply
from core.signals import Progress
from core.skills import lists


@dataclass(frozen=True)
class Turn:
    install: Install
    models: Models
    lease: Lease
    conversation: Conversation
    asker: Account
    batch: tuple[Entry, ...]
    attachments: tuple[Fetched, ...] = ()

    @property
    def text(self) -> str:
        return "\n".join(entry.text for entry in self.batch)

    @contextmanager
    def fenced(self) -> Iterator[Request]:
        """A transaction that can commit only while this worker still holds the conversation."""
        install = self.install
        with install.database.transaction() as tx:
            self.lease.check(tx)
            audience = chats.audience_of(tx, self.conversation)
            yield Request(
                tx,
                install.settings,
                install.signals,
                self.models.embedder,
                install.clock.now(),
                self.conversation,
                audience,
                self.asker,
                self.batch,
            )

    def show_progress(self, text: str) -> None:
        conversation, event = self.conversation, self.batch[-1]
        progress = Progress(conversation.chat_id, conversation.id, event.id, event.platform_id, text)
        self.install.signals.tell_gateway(conversation.platform, progress)

    def finish(
        self,
        request: Request,
        reply: Reply | None,
        *,
        ending: Ending = "done",
        drawn_from: Iterable[Item] = (),
        searchable: bool = False,
    ) -> None:
        """Stores the exchange, ends the events and queues the reply. What the tools changed is confirmed after it."""
        steps = journal.close(request.tx, self.batch)
        inbox.finish(request.tx, self.batch, ending)
        drawn_from = [*drawn_from, *(item for step in steps for item in step.drawn_from)]
        if searchable:
            plans.after_message(
                request.tx, request.settings, request.audience.own, self.conversation.chat_id, request.now
            )
        if reply:
            lists.after_saying(request, reply, request.say(reply, drawn_from, searchable))
        for confirmation in filter(None, (step.confirmation for step in steps)):
            lists.after_saying(request, confirmation, request.say(confirmation))
