"""What is said about a moment."""

from collections.abc import Sequence
from zoneinfo import ZoneInfo

from core.base.i18n import _
from core.base.replies import Action, Card, Reply
from core.base.text import literal, one_line, strip_markdown
from core.features.moments.store import Moment
from core.language.time.formatting import format_time


def _excerpt(moment: Moment, size: int) -> str:
    return one_line(strip_markdown(moment.text), size)


def card(moment: Moment, zone: ZoneInfo) -> Reply:
    summary = ((_("Summary"), moment.summary),) if moment.summary else ()
    fields = ((_("Excerpt"), _excerpt(moment, 280)), *summary, (_("Date"), format_time(moment.said_at, zone)))
    return Reply(
        card=Card(f"📌 {moment.title}", fields, (Action(_("Remove"), f"moment.remove:{moment.id}"),), moment.link),
        is_aside=True,
    )


def whole(moment: Moment, zone: ZoneInfo) -> Reply:
    text = moment.text if moment.origin == "bethink" else literal(moment.text)
    remove = Action(_("Remove"), f"moment.remove:{moment.id}")
    return Reply(
        text, Card(f"📌 {moment.title}", ((_("Date"), format_time(moment.said_at, zone)),), (remove,), moment.link)
    )


def removed() -> Reply:
    return Reply(_("Unpinned."), in_place=True, is_aside=True)


def page(moments: Sequence[Moment], zone: ZoneInfo, *, number: int, size: int, turn_to: str) -> Reply:
    """Render a page of moments. `turn_to` is the action of a button that turns the page, less the page's number."""
    last = max(len(moments) - 1, 0) // size
    number = min(number, last)
    shown = list(enumerate(moments, 1))[number * size : (number + 1) * size]
    rows = [
        f"**{position}\\. {literal(moment.title)}** ({format_time(moment.said_at, zone)})"
        f"\n{literal(_excerpt(moment, 200))}"
        for position, moment in shown
    ]
    actions = [
        Action(_("Open {position}", position=position), f"moment.open:{moment.id}") for position, moment in shown
    ]
    if number > 0:
        actions.append(Action(_("Previous"), f"{turn_to}:{number - 1}"))
    if number < last:
        actions.append(Action(_("Next"), f"{turn_to}:{number + 1}"))
    heading = f"**{_('Moments')}**"
    if last > 0:
        heading += " " + _("(page {page} of {pages})", page=number + 1, pages=last + 1)
    return Reply("\n\n".join([heading, *rows]), Card(actions=tuple(actions)))
