"""The tools of one turn: those that it may use, and the few whose schemas it is sent."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from core.act import permissions, picking, profiles, records
from core.act.journal import Journal, Result
from core.act.request import Request
from core.act.tools import BadArguments, OutsideTool, Tool, as_object
from core.models.embedder import Vector
from core.models.talk import Json, Schema, ToolCall
from core.text import clip

OPEN_TOOLS = "open_tools"

_NEED: Json = {"type": "object", "properties": {"need": {"type": "string", "description": "names, or what for"}}}
_LONGEST_MENU = 600  # However many tools there are, the standing prompt stays this small.
_LONGEST_GUIDE = 1500
_EVERYDAY = ("schedule", "list", "recall")

TOOLS_OFFERED = 3  # tools whose schemas a turn starts with, or gets by asking
_SIMILAR_TO_TRIGGER = 0.55  # the cosine at which a message is like a trigger phrase
_SIMILAR_TO_ASKED = 0.25  # the same, for what the model asks for


@dataclass(frozen=True)
class Kit:
    tools: Mapping[str, Tool]
    asking: frozenset[str]
    withheld: Mapping[str, str]
    """The reason, by name."""
    triggers: Mapping[str, Sequence[str]]
    likely: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()

    def in_hand(self, journal: Journal) -> list[Tool]:
        names = [*self.likely, *(name for result in journal.results for name in (*result.opened, result.call.name))]
        return [self.tools[name] for name in dict.fromkeys(names) if name in self.tools]

    def schemas(self, journal: Journal) -> tuple[Schema, ...]:
        """With the one standing tool, a turn that was routed without tools is slower but not wrong."""
        menu = clip(", ".join(self.tools), _LONGEST_MENU)
        opener = Schema(OPEN_TOOLS, f"Get tools, or their instructions: {menu}", _NEED)
        return (*(tool.schema for tool in self.in_hand(journal)), opener)


def assemble(request: Request, everything: Sequence[Tool]) -> Kit:
    role = permissions.role_of(request.asker)
    chosen = permissions.chosen(request.tx, role)
    allowed = {tool.name: chosen.get(tool.name, permissions.default(tool, role)) for tool in everything}
    withheld = {name: "the owner has not allowed this tool" for name in allowed if allowed[name] == "deny"}
    if request.conversation.is_room:
        private = (tool.name for tool in everything if isinstance(tool, OutsideTool) and tool.is_private)
        withheld |= dict.fromkeys(private, "this tool works only in a private chat")
    tools = {tool.name: tool for tool in everything if tool.name not in withheld}
    asking = frozenset(name for name in tools if allowed[name] == "ask")
    return Kit(tools, asking, withheld, profiles.triggers_of(request, tools.values()))


def equip(request: Request, kit: Kit, text: str, vector: Vector | None, routed: Collection[str] = ()) -> Kit:
    """Puts in hand the tools that routing expects, and those that the text triggers."""
    triggers = {name: phrases for name, phrases in kit.triggers.items() if phrases}
    found = picking.by_meaning(vector, triggers, request.embedder, _SIMILAR_TO_TRIGGER)
    # A skill's name is an everyday word.
    found |= picking.by_words(
        text, kit.triggers, [name for name in kit.tools if isinstance(kit.tools[name], OutsideTool)]
    )
    if request.event.kind == "message" and request.spoken_of("task"):  # "Yes" or "skip the hotels" names no tool.
        routed = [*routed, "task"]
    likely = tuple(dict.fromkeys([*(name for name in routed if name in kit.tools), *_best(request, found)]))
    return replace(kit, likely=likely, hints=tuple(records.hints(request.tx, likely)))


def _best(request: Request, found: Mapping[str, int]) -> list[str]:
    """By how plainly each was asked for, and among equals by its record."""
    if len(found) < 2:
        return list(found)
    known = records.of(request.tx, found, request.asker.id, request.now)
    return sorted(found, key=lambda name: (-found[name], -known[name].score()))[:TOOLS_OFFERED]


def open_tools(request: Request, kit: Kit, call: ToolCall, wish: str) -> Result:
    try:
        need = str(as_object(call.arguments).get("need") or "")
    except BadArguments:
        need = ""
    described = {name: (f"{name}: {tool.summary}", *kit.triggers[name]) for name, tool in kit.tools.items()}
    vector = request.embedder.embed_one(need or wish)
    found = picking.by_meaning(vector, described, request.embedder, _SIMILAR_TO_ASKED)
    found = found or picking.by_overlap(need or wish, described)
    found |= picking.by_words(need or wish, kit.triggers, kit.tools if need else ())
    named = [name for name in need.replace(",", " ").split() if name in kit.tools]
    is_only_names = named and len(named) == len(need.replace(",", " ").split())
    opened = named[: 2 * TOOLS_OFFERED] if is_only_names else _best(request, found)
    if not need:  # It has not said what for.
        opened = list(dict.fromkeys([*opened, *(name for name in _EVERYDAY if name in kit.tools)]))
    rows = [f"You can now call: {', '.join(opened)}." if opened else "No tool fits that. Say so if it is needed."]
    rows += [f"{name}: {clip(guide, _LONGEST_GUIDE)}" for name in opened if (guide := kit.tools[name].guide)]
    rows += [f"{name}: {reason}." for name, reason in kit.withheld.items() if name in need]
    return Result(call, "\n".join(rows + records.hints(request.tx, opened)), "done", opened=tuple(opened))
