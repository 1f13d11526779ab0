"""One batch of events in a worker's hands, and the ways in which it can speak and end."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from core.act import journal, summary
from core.act.acting import Acting
from core.act.journal import Journal
from core.act.kit import Kit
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
from core.nudges import store as nudges
from core.people.accounts import Account
from core.persona.context import STABLE_AFTER
from core.replies import Reply
from core.signals import Progress
from core.skills import catalogue, code
from core.tasks import pacing
from core.tools.toolbox import Toolbox
from core.vault import store as vaults


@dataclass(frozen=True)
class Turn:
    install: Install
    models: Models
    toolbox: Toolbox
    lease: Lease
    conversation: Conversation
    asker: Account
    batch: tuple[Entry, ...]
    attachments: tuple[Fetched, ...] = ()
    specialist: str = ""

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
                lambda: (*catalogue.SKILLS, *[code.code] * (self.specialist == "code"), *self.toolbox.tools()),
            )

    def acting(self, kit: Kit, so_far: Journal) -> Acting:
        own = "\n".join(entry.text for entry in self.batch if entry.origin == "member" and entry.message_id)
        shared = (self.install, self.models, self.lease, self.asker, self.fenced, self.show_progress)
        return Acting(*shared, kit, so_far, self.text, own)

    def show_progress(self, text: str) -> None:
        conversation, event = self.conversation, self.batch[-1]
        if event.lane != "task":  # A task shows its progress on its card.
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
        is_tainted: bool = False,
    ) -> None:
        """Stores the exchange, ends the events and queues the reply. What the tools changed is confirmed after it."""
        so_far = journal.close(request.tx, self.batch)
        inbox.finish(request.tx, self.batch, ending, request.now)
        drawn_from, is_tainted = [*drawn_from, *so_far.drawn_from], is_tainted or so_far.is_tainted
        if ending != "done" and request.event.kind == "step":
            pacing.step_was_dropped(request.tx, request.event.id, summary.account(so_far, with_kept=True), request.now)
        elif ending != "done" and reply:
            reply = Reply(summary.with_answer(reply.text, so_far))
        if searchable:
            plans.after_message(
                request.tx, request.settings, request.audience.own, self.conversation.chat_id, request.now
            )
        if request.event.lane != "task" and request.event.kind != "prompt":
            settled_at = request.now + STABLE_AFTER
            nudges.attend(request.tx, self.asker.person_id, settled_at, self.conversation.chat_id)
        if so_far.steps or (reply and reply.about) or request.event.kind in ("button", "capture", "step"):
            vaults.stir_all_of(request.tx, self.asker.person_id, request.now)
        if reply:
            catalogue.after_saying(request, reply, request.say(reply, drawn_from, searchable, is_tainted=is_tainted))
        for confirmation in so_far.confirmations:
            catalogue.after_saying(request, confirmation, request.say(confirmation, is_tainted=is_tainted))
