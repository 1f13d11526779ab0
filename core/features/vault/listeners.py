"""Has a person's pages renewed when what they show may have changed."""

from core.agent.request import Request
from core.feature import TurnEnded
from core.features.vault import store


def renew_pages(request: Request, _: object) -> None:
    store.stir_all_of(request.tx, request.asker.person_id, request.now)


def renew_pages_after_turn(request: Request, ended: TurnEnded) -> None:
    is_about_something = ended.reply and ended.reply.about
    if ended.journal.steps or is_about_something or request.event.kind in ("button", "capture", "step"):
        renew_pages(request, ended)
