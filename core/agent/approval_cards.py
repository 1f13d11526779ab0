"""An approval as its person sees it: one card for all the calls of a step that wait. Pure."""

from dataclasses import dataclass, replace

from core.agent import descriptions, summary
from core.agent.journal import Journal
from core.base.i18n import _, ngettext, pgettext
from core.base.replies import Action, Card, Reply
from core.base.text import literal


@dataclass(frozen=True)
class Choice:
    place: int
    """The call's, in the journal."""
    is_approved: bool | None = None
    offers_local: bool = False


@dataclass(frozen=True)
class Question:
    choices: tuple[Choice, ...]
    so_far: str = ""
    """What has been done already, so that none of it is approved twice."""
    fields: tuple[tuple[str, str], ...] = ()

    @property
    def is_answered(self) -> bool:
        return all(choice.is_approved is not None for choice in self.choices)

    @property
    def open_places(self) -> set[int]:
        return {choice.place for choice in self.choices if choice.is_approved is None}

    def with_answer(self, places: set[int], *, approves: bool) -> "Question":
        choices = (replace(each, is_approved=approves) if each.place in places else each for each in self.choices)
        return replace(self, choices=tuple(choices))


def asking(approval_id: int, question: Question, journal: Journal) -> Reply:
    count = len(question.choices)
    heading = _("May I do this?")
    if count > 1:
        heading = ngettext("May I do this {count} thing?", "May I do these {count} things?", count)
    blocks = [question.so_far, _with_calls(heading, question, journal, with_choices=True)]
    actions = _answer_buttons(approval_id, question)
    for number, choice in enumerate(question.choices, 1):
        if choice.offers_local:
            title = summary.description_of(journal, choice.place).title
            label = _("Mark as local") if count == 1 else _("Mark {number} as local", number=number)
            actions.append(Action(label, f"approval.local:{approval_id}:{number}"))
            blocks.append(
                _(
                    'If "{tool}" only ever reads, and sends nothing off this machine, mark it as local.'
                    " It then runs without asking.",
                    tool=literal(title),
                )
            )
    return Reply("\n\n".join(filter(None, blocks)), Card(fields=question.fields, actions=tuple(actions)))


def _answer_buttons(approval_id: int, question: Question) -> list[Action]:
    """Return the buttons. They keep their places as choices are made, since some clients press them by number."""
    if len(question.choices) == 1:
        yes, no = _("Approve"), _("Decline")
    elif len(question.open_places) == len(question.choices):
        yes, no = _("Approve all"), _("Decline all")
    else:
        yes, no = _("Approve the rest"), _("Decline the rest")
    actions = [Action(yes, f"approval.yes:{approval_id}"), Action(no, f"approval.no:{approval_id}")]
    if len(question.choices) > 1:
        for number in range(1, len(question.choices) + 1):
            actions.append(Action(_("Approve {number}", number=number), f"approval.yes:{approval_id}:{number}"))
            actions.append(Action(_("Decline {number}", number=number), f"approval.no:{approval_id}:{number}"))
    return actions


def answered(question: Question, journal: Journal) -> str:
    answers = {choice.is_approved for choice in question.choices}
    if len(answers) > 1:
        return _with_calls(_("Partly approved."), question, journal, with_choices=True)
    return _with_calls(_("Approved.") if True in answers else _("Declined."), question, journal, with_choices=False)


def _with_calls(heading: str, question: Question, journal: Journal, *, with_choices: bool) -> str:
    blocks = [f"**{heading}**"]
    for number, choice in enumerate(question.choices, 1):
        description = summary.description_of(journal, choice.place)
        title = literal(description.title)
        if len(question.choices) > 1:
            title = f"**{number}. {title}**"
        if with_choices and choice.is_approved is not None:
            answer = pgettext("a call is", "approved") if choice.is_approved else pgettext("a call is", "declined")
            title += f" ({answer})"
        blocks.append("\n".join([title, *descriptions.as_rows(description)]))
    return ("\n\n" if len(question.choices) > 1 else "\n").join(blocks)
