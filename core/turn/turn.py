"""One batch of events in a worker's hands, and the ways in which it can speak and end."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from core.act import journal
from core.act.request import Request
from core.delivery import chats, inbox, outbox
from core.delivery.chats import Conversation
from core.delivery.inbox import Ending, Entry
from core.delivery.sources import Item
from core.leases import Lease
from core.models.models import Models
from core.people.accounts import Account
from core.replies import Reply
from core.turn.install import Install


@dataclass(frozen=True)
class Turn:
    install: Install
    models: Models
    lease: Lease
    conversation: Conversation
    asker: Account
    batch: tuple[Entry, ...]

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
                tx, install.settings, install.clock.now(), self.conversation, audience, self.asker, self.batch
            )

    def say(self, request: Request, reply: Reply, drawn_from: Iterable[Item] = (), searchable: bool = False) -> None:
        outbox.post(
            request.tx,
            self.install.signals,
            self.conversation,
            reply,
            request.now,
            scopes=request.audience.readable,
            answering=request.event,
            drawn_from=[*request.sources, *drawn_from],
            searchable=searchable,
        )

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
        if reply:
            self.say(request, reply, [*drawn_from, *(item for step in steps for item in step.drawn_from)], searchable)
        for step in steps:
            if step.confirmation:
                self.say(request, step.confirmation)
