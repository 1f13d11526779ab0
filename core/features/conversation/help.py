"""What Bethink can do: a few things to try, and every command on a button."""

from collections import defaultdict

from core.agent.request import Request
from core.base.i18n import _
from core.base.replies import Action, Card, Reply
from core.base.text import fold
from core.routing.commands import Command


def help_command(request: Request, words: str) -> Reply:
    """Show the examples, or else the commands: those of one subject, one by its name, or all of them."""
    if not words:
        return _overview(request)
    wanted = fold(words).lstrip("/!")
    for subject, commands in _commands(request).items():
        if wanted == fold(subject):
            return Reply(_section(subject, commands))
        if named := [command for command in commands if command.name == wanted]:
            return Reply(_section(subject, named))
    return all_commands(request)


def all_commands(request: Request) -> Reply:
    return Reply("\n\n".join(_section(subject, commands) for subject, commands in _commands(request).items()))


def examples(request: Request) -> dict[str, list[str]]:
    """Return the things to try, in quotes, by subject."""
    by_subject = defaultdict(list)
    for feature in request.features.declared:
        for example in feature.help.examples:
            # Translators: your language's quotation marks.
            by_subject[_(feature.help.subject)].append(_('"{words}"', words=_(example)))
    return by_subject


def _overview(request: Request) -> Reply:
    lead = _("Talk to me as you would to anyone. Some things to try:")
    sections = [
        "\n".join([f"**{subject}**", *(f"- {example}" for example in quoted)])
        for subject, quoted in examples(request).items()
    ]
    rest = _("/help all lists the commands.")
    return Reply("\n\n".join([lead, *sections, rest]), Card(actions=(Action(_("All commands"), "help.all"),)))


def _commands(request: Request) -> dict[str, list[Command]]:
    """Return the commands that the asker may use, by subject."""
    by_subject = defaultdict(list)
    for feature in request.features.declared:
        for command in feature.commands:
            if command.only != "by the owner" or request.asker.runs_install:
                by_subject[_(feature.help.subject)].append(command)
    return by_subject


def _section(subject: str, commands: list[Command]) -> str:
    return "\n".join([f"**{subject}**", *(f"- {command.usage}: {_(command.summary)}" for command in commands)])
