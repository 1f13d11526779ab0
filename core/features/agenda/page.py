"""Today, as a vault's Agenda.md."""

from core.base.text import one_line
from core.features.agenda import today
from core.features.lists import cards as list_cards
from core.features.reminders import cards
from core.features.tasks import cards as task_cards
from core.features.vault.blocks import BlockLine
from core.features.vault.pages import AgendaPageWanted, cited, section


def render(hook: AgendaPageWanted) -> list[BlockLine]:
    day = today.gather(hook.tx, hook.audience, hook.zone, hook.now)
    reminders = (
        _box(
            f"{due.at:%H:%M} {cards.subject(due.reminder)}",
            f"r{due.reminder.id}.{day.date:%Y%m%d}",
            is_ticked=due.is_done,
        )
        for due in day.reminders
    )
    lines = section("Schedule", map(cited, day.schedule)) + section("Reminders", reminders)
    lines += section("In your notes", (cited(entry, with_day=entry.day != day.date) for entry in day.noted))
    for of, items in day.lists:
        boxes = (
            _box(item.text, f"i{item.id}", is_ticked=item.state == "ticked")
            for item in sorted(items, key=lambda item: item.id)
        )
        lines += section(list_cards.title(of), boxes)
    lines += section("Background tasks", (f"- {task.goal} ({task_cards.state_of(task)})" for task in day.tasks))
    return [
        BlockLine(f"# {day.date:%A}, {day.date.day} {day.date:%B %Y}"),
        *(lines or [BlockLine("Nothing today.")]),
    ]


def _box(text: str, ref: str, *, is_ticked: bool) -> BlockLine:
    """Render a line with a box.

    The ref ends in the state that was written, so that a change of it is known to be the person's.
    """
    return BlockLine(f"- [{'x' if is_ticked else ' '}] {one_line(text, 300)}", f"{ref}.{int(is_ticked)}")
