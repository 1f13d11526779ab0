"""Every command, button and tool. /help, the platforms' menus and docs/reference/commands.md come from here."""

import difflib
import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

from core.agent import approvals
from core.agent.request import Request
from core.base.ids import OutboxId
from core.base.replies import Reply
from core.features.accounts import linking, owner_commands, sign_in, timezone, usage
from core.features.admin import tool_commands
from core.features.agenda import service as agenda_service
from core.features.conversation import commands as conversation_commands
from core.features.conversation import rooms as conversation_rooms
from core.features.conversation import why
from core.features.knowledge import associate, autobiography, introspect, memorize, recall, remembering, rules
from core.features.knowledge import forgetting as knowledge_forgetting
from core.features.lists import service as list_service
from core.features.moments import service as moment_service
from core.features.nudges import focus_commands
from core.features.nudges import service as nudge_service
from core.features.personal_data import commands as personal_data_commands
from core.features.reminders import creating as reminder_creating
from core.features.reminders import managing as reminder_managing
from core.features.reminders import tools as reminder_tools
from core.features.tasks import service as task_service
from core.features.vault import service as vault_service
from core.routing.router import Route


@dataclass(frozen=True)
class Command:
    name: str
    arguments: str
    summary: str
    run: Callable[[Request, str], Reply | None]
    only: Literal["in private", "by the owner"] | None = None
    """The owner's commands are private too."""

    @property
    def usage(self) -> str:
        return f"/{self.name} {self.arguments}".strip()


def _help(request: Request, _: str) -> Reply:
    usable = (command for command in COMMANDS if command.only != "by the owner" or request.asker.runs_install)
    rows = "\n".join(f"- {command.usage}: {command.summary}" for command in usable)
    return Reply(f"Talk to me as you would to anyone, or use a command.\n\n{rows}")


COMMANDS = (
    Command("start", "", "Say hello", conversation_commands.start),
    Command("help", "", "List the commands", _help),
    Command("new", "", "Start a fresh topic", conversation_commands.new),
    Command("stop", "", "Cancel the answer in progress", conversation_commands.stop),
    Command("remind", "WHEN to WHAT", "Set a reminder", reminder_creating.remind),
    Command("reminders", "[WHICH]", "List, move and cancel reminders", reminder_managing.reminders),
    Command("list", "[NAME [add|tick|remove ITEMS]]", "Show and change lists", list_service.list_command),
    Command("pin", "", "Keep my last answer, or on Telegram and Matrix the message you reply to", moment_service.pin),
    Command("moments", "[QUERY]", "Look through what was pinned", moment_service.moments),
    Command("remember", "[for everyone:] TEXT", "Keep something word for word", remembering.remember),
    Command("memory", "[WORDS|past|story]", "Show what I know, how sure I am and why", remembering.memory),
    Command("rules", "[add|edit|remove ...]", "List and change standing rules", rules.rules),
    Command("forget", "WORDS", "Erase something, and all that came from it", knowledge_forgetting.forget),
    Command("export", "", "Send all your data as Markdown and JSON", personal_data_commands.export, "in private"),
    Command("erase", "", "Erase everything about you", knowledge_forgetting.erase, "in private"),
    Command("recall", "QUERY", "Search what I remember", recall.recall_command),
    Command(
        "tasks",
        "[NUMBER] [step|pause|resume|cancel|priority ...]",
        "Show and steer background tasks",
        task_service.tasks,
    ),
    Command(
        "tools", "[prefer|avoid|allow|ask|deny NAME]", "List the tools, and say who may use them", tool_commands.tools
    ),
    Command(
        "focus",
        "[on WHAT for HOW LONG|off]",
        "Hold nudges back, and stay on topic",
        focus_commands.focus_command,
        "in private",
    ),
    Command("agenda", "[refresh|backlog]", "Show today, or renew your vault's pages", agenda_service.agenda_command),
    Command("dashboard", "", "Get a link to see and correct what I know", sign_in.dashboard, "in private"),
    Command(
        "nudges", "[on|off|less|more]", "Say how often I may write first", nudge_service.nudges_command, "in private"
    ),
    Command(
        "quiet", "[22:00-07:00|off]", "Set the hours in which I don't write first", nudge_service.quiet, "in private"
    ),
    Command("brief", "[08:00|now|off]", "Get your day in one message", nudge_service.brief_command, "in private"),
    Command("link", "", "Join this account with another of yours", linking.link, "in private"),
    Command("unlink", "", "Part this account from your others", linking.unlink, "in private"),
    Command("home", "", "Make this your home chat", linking.home, "in private"),
    Command("listen", "on|off", "Store everything said in this room", conversation_rooms.listen),
    Command("invite", "", "Make a code that lets someone in", owner_commands.invite, "by the owner"),
    Command("people", "[remove NAME]", "List and remove members", owner_commands.people, "by the owner"),
    Command("timezone", "[ZONE]", "Show or set your time zone", timezone.timezone),
    Command("why", "", "Explain how I handled the last message", why.why),
    Command("usage", "", "Show the tokens you have used", usage.usage, "in private"),
)

BUTTONS: dict[str, Callable[..., Reply | None]] = {
    "approval.no": partial(approvals.press, approves=False),
    "approval.yes": partial(approvals.press, approves=True),
    "erase.yes": knowledge_forgetting.confirm_erasure,
    "forget.no": knowledge_forgetting.keep,
    "forget.yes": knowledge_forgetting.confirm,
    "memory.page": remembering.page,
    "rule.accept": partial(rules.press, accepts=True),
    "rule.remove": partial(rules.press, accepts=False),
    "link.both": linking.both_ways,
    "link.here": linking.from_here,
    "link.there": linking.from_there,
    "link.refuse": linking.refuse,
    "moment.open": moment_service.open_one,
    "moment.page": moment_service.turn_page,
    "moment.remove": moment_service.remove,
    "nudge.less": partial(nudge_service.press, response="less"),
    "nudge.look_up": nudge_service.press_look_up,
    "nudge.stop": partial(nudge_service.press, response="stop"),
    "nudge.useful": partial(nudge_service.press, response="useful"),
    "zone.set": timezone.press,
    "person.ask": owner_commands.ask_to_remove,
    "person.remove": owner_commands.remove,
    "question.private": conversation_rooms.answer_in_private,
    "list.open": list_service.open_page,
    "list.sweep": list_service.sweep,
    "list.tick": partial(list_service.toggle, verb="tick"),
    "list.undo": list_service.undo,
    "list.untick": partial(list_service.toggle, verb="untick"),
    "reminder.back": reminder_managing.press_back,
    "reminder.bar": reminder_managing.press_bar,
    "reminder.clear": reminder_managing.press_clear,
    "reminder.done": reminder_managing.press_done,
    "reminder.drop": reminder_managing.press_drop,
    "reminder.pick": reminder_creating.pick,
    "reminder.snooze": reminder_managing.press_snooze,
    "reminder.undo": reminder_managing.press_cancel,
    "task.accept": partial(task_service.press, verb="accept"),
    "task.cancel": partial(task_service.press, verb="cancel"),
    "task.first": partial(task_service.press, verb="high"),
    "task.pause": partial(task_service.press, verb="pause"),
    "task.resume": partial(task_service.press, verb="resume"),
    "task.show": partial(task_service.press, verb="show"),
    "task.step": task_service.open_step,
}

SKILLS = (
    reminder_tools.schedule,
    list_service.list_,
    recall.recall,
    memorize.memorize,
    introspect.introspect,
    associate.associate,
    autobiography.autobiography,
    focus_commands.focus,
    moment_service.moment,
    task_service.task,
    nudge_service.nudges,
    vault_service.notes,
    agenda_service.agenda,
)


def after_saying(request: Request, reply: Reply, posted_id: OutboxId) -> None:
    """Cards that are updated in place learn where they stand."""
    list_service.after_saying(request, reply, posted_id)
    task_service.after_saying(request, reply, posted_id)


def skills_for(route: Route) -> list[str]:
    """The ones that the router expects a turn to need, if it acts."""
    kinds = {intent.partition("_")[0] for intent in route.likely}
    wanted = {
        reminder_tools.schedule.name: "reminder" in kinds or route.signals.mentions_reminding,
        list_service.list_.name: "list" in kinds,
    }
    return [name for name in wanted if wanted[name]] or list(wanted)


_BY_NAME = {command.name: command for command in COMMANDS}
_INVOCATION = re.compile(r"(?P<mark>[/!])(?P<name>[a-z]\w{0,31})(?:\s+(?P<words>.*))?", re.IGNORECASE | re.DOTALL)
_ROOT_FOLDER = re.compile(
    r"app|applications|bin|boot|data|dev|etc|home|lib(32|64)?|library|media|mnt|nix|opt|private|proc|root|run|sbin"
    r"|snap|srv|sys|system|tmp|users|usr|var|volumes|www"
)
_TALK_ABOUT_IT = re.compile(
    r"(is|was|has|does)(n['’]?t)?\b|(keeps|returns|gives|seems|won['’]?t|folder|directory|partition|endpoint|vs)\b"
    r"|(and|or) /",
    re.IGNORECASE,
)
_ALWAYS_MEANT = ("start", "help", "new", "stop")


@dataclass(frozen=True)
class Invocation:
    name: str
    words: str

    @property
    def is_known(self) -> bool:
        return self.name in _BY_NAME

    @property
    def resembles(self) -> str | None:
        """The command that the name may be a slip for."""
        swapped = [name for name in _BY_NAME if sorted(name) == sorted(self.name)]
        return next(iter(swapped or difflib.get_close_matches(self.name, _BY_NAME, 1, 0.7)), None)

    @property
    def is_meant(self) -> bool:
        """Whether it is meant as a command, and is not a sentence that begins with a path or the like."""
        is_talk = bool(_TALK_ABOUT_IT.match(self.words))
        if command := _BY_NAME.get(self.name):
            if command.arguments or self.name in _ALWAYS_MEANT or self.words.lower() in ("", "please"):
                return True
            return not (is_talk or _ROOT_FOLDER.fullmatch(self.name))
        if is_talk or _ROOT_FOLDER.fullmatch(self.name) or len(self.name) == 1:
            return False
        return not self.words or self.resembles is not None

    def run(self, request: Request) -> Reply | None:
        if command := _BY_NAME.get(self.name):
            if command.only and request.conversation.is_room:
                return Reply(f"/{self.name} works only in a private chat with me.")
            if command.only == "by the owner" and not request.asker.runs_install:
                return Reply(f"Only my owner can use /{self.name}.")
            return command.run(request, self.words)
        guess = f" Did you mean /{self.resembles}?" if self.resembles else ""
        return Reply(f"I don't know /{self.name}.{guess} /help lists the commands.", is_aside=True)


def invocation(text: str) -> Invocation | None:
    """The command that a message gives. "!important" is only a command if there is one of that name."""
    match = _INVOCATION.fullmatch(text.strip())
    if match is None:
        return None
    found = Invocation(match["name"].lower(), match["words"] or "")
    if match["mark"] == "!":
        return found if found.is_known else None
    return found if found.is_meant else None


def press(request: Request, action: str) -> Reply | None:
    """A client can send any action, so each handler checks what the presser may do."""
    verb, *ids = action.split(":")
    try:
        numbers = [int(each) for each in ids if re.fullmatch("[0-9]{1,15}", each)]
        inspect.signature(BUTTONS[verb]).bind(request, *numbers)
    except (KeyError, TypeError):
        return Reply("That button no longer works.")
    return BUTTONS[verb](request, *numbers)
