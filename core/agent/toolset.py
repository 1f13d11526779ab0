"""The tools of one turn: those that it may use, and the few whose schemas it is sent."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from core.agent import matching, permissions, tool_stats, trigger_phrases
from core.agent.journal import Journal, Result
from core.agent.request import Request
from core.agent.tools import BadArguments, ExternalTool, Tool, as_object
from core.base.text import clip
from core.language import tool_phrases
from core.llm.embedder import Vector
from core.llm.types import Json, Schema, ToolCall

OPEN_TOOLS = "open_tools"

_NEED: Json = {"type": "object", "properties": {"need": {"type": "string", "description": "names, or what for"}}}
_LONGEST_MENU = 600  # However many tools there are, the standing prompt stays this small.
_MOST_KEPT = 8
_LONGEST_GUIDE = 1500

TOOLS_OFFERED = 3  # tools whose schemas a turn starts with, or gets by asking
_SIMILAR_TO_TRIGGER = 0.55  # the cosine at which a message is like a trigger phrase
_SIMILAR_TO_ASKED = 0.25  # the same, for what the model asks for


@dataclass(frozen=True)
class ToolSet:
    tools: Mapping[str, Tool]
    needs_approval: frozenset[str]
    withheld: Mapping[str, str]
    """The reason, by name."""
    triggers: Mapping[str, Sequence[str]]
    standing: tuple[str, ...] = ()
    """The everyday tools, and those that the conversation was offered before. They stay from turn to turn."""
    likely: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()
    always_asks: frozenset[str] = frozenset()
    """Those that the owner has set to ask. By default, a tool's harmless calls do not."""

    @property
    def offered(self) -> list[str]:
        """The names of the tools whose schemas a turn starts with."""
        return list(dict.fromkeys([*self.standing, *self.likely]))

    def available(self, journal: Journal) -> list[Tool]:
        """Return the offered tools, and those that the model has opened or called."""
        names = [*self.offered, *(name for result in journal.results for name in (*result.opened, result.call.name))]
        return [self.tools[name] for name in dict.fromkeys(names) if name in self.tools]

    def schemas(self, journal: Journal) -> tuple[Schema, ...]:
        """Return the schemas to send: that of `open_tools`, and those of the available tools.

        With `open_tools`, a turn that was not offered the right tool is slower but not wrong.
        """
        menu = clip(", ".join(self.tools), _LONGEST_MENU)
        opener = Schema(OPEN_TOOLS, f"Get tools, or their instructions: {menu}", _NEED)
        return (opener, *(tool.schema for tool in self.available(journal)))


def permitted_tools(request: Request, all_tools: Sequence[Tool]) -> ToolSet:
    """Sort the tools into those that the asker may use here, those that ask first, and those that are withheld."""
    role = permissions.role_of(request.asker)
    chosen = permissions.chosen(request.tx, role)
    all_tools = permissions.with_local_marks(request.tx, all_tools)
    allowed = {tool.name: chosen.get(tool.name, permissions.default(tool, role)) for tool in all_tools}
    withheld = {name: "the owner has not allowed this tool" for name in allowed if allowed[name] == "deny"}
    if request.conversation.is_room:
        private = (tool.name for tool in all_tools if tool.is_private)
        withheld |= dict.fromkeys(private, "this tool works only in a private chat")
    tools = {tool.name: tool for tool in all_tools if tool.name not in withheld}
    needs_approval = frozenset(name for name in tools if allowed[name] == "ask")
    triggers = trigger_phrases.triggers_of(request, tools.values())
    return ToolSet(tools, needs_approval, withheld, triggers, always_asks=needs_approval.intersection(chosen))


def select_tools(
    request: Request, tool_set: ToolSet, text: str, vector: Vector | None, routed: Collection[str] = ()
) -> ToolSet:
    """Offer the tools that routing expects, and those that the text triggers."""
    triggers = {name: phrases for name, phrases in tool_set.triggers.items() if phrases}
    found = matching.by_meaning(vector, triggers, request.embedder, _SIMILAR_TO_TRIGGER)
    # An internal tool's name is an everyday word.
    external_names = [name for name, tool in tool_set.tools.items() if isinstance(tool, ExternalTool)]
    found |= matching.by_phrases(text, tool_set.tools)
    found |= matching.by_words(text, tool_set.triggers, external_names)
    if request.event.kind == "message" and request.referenced_ids("task"):  # "Yes" or "skip the hotels" names no tool.
        routed = [*routed, "task"]
    likely = tuple(dict.fromkeys([*(name for name in routed if name in tool_set.tools), *_best(request, found)]))
    return replace(tool_set, likely=likely, hints=tuple(tool_stats.hints(request.tx, likely)))


def with_common_tools(tool_set: ToolSet, text: str, chat_language: str) -> ToolSet:
    """Offer the common tools too, if the text is in a language in which no phrase could ask for them."""
    if tool_phrases.can_tell(text, chat_language):
        return tool_set
    common = (name for name, tool in tool_set.tools.items() if tool.is_common)
    return replace(tool_set, likely=tuple(dict.fromkeys([*tool_set.likely, *common])))


def with_standing_tools(tool_set: ToolSet, kept: Sequence[str] = ()) -> ToolSet:
    """Offer the everyday tools, and those that the conversation has `kept`."""
    everyday = [name for name, tool in tool_set.tools.items() if tool.is_everyday]
    return replace(tool_set, standing=(*everyday, *(name for name in kept if name in tool_set.tools)))


def to_keep(tool_set: ToolSet, journal: Journal) -> list[str]:
    """Return the tools that are to stay for the next turn. If they have become too many, only this turn's do."""
    names = [tool.name for tool in tool_set.available(journal) if not tool.is_everyday]
    if len(names) <= _MOST_KEPT:
        return names
    current = {*tool_set.likely, *(result.call.name for result in journal.results)}
    return [name for name in names if name in current][:_MOST_KEPT]


def _best(request: Request, found: Mapping[str, int]) -> list[str]:
    """Return the best few tools: by how plainly each was asked for, and among equals by its record."""
    if len(found) < 2:
        return list(found)
    stats = tool_stats.for_tools(request.tx, found, request.asker.id, request.now)
    return sorted(found, key=lambda name: (-found[name], -stats[name].score()))[:TOOLS_OFFERED]


def open_tools(request: Request, tool_set: ToolSet, call: ToolCall, request_text: str) -> Result:
    """Answer the model's call of `open_tools` with the tools that fit its need."""
    try:
        need = str(as_object(call.arguments).get("need") or "")
    except BadArguments:
        need = ""
    described = {name: (f"{name}: {tool.summary}", *tool_set.triggers[name]) for name, tool in tool_set.tools.items()}
    query = need or request_text
    vector = request.embedder.embed_one(query)
    found = matching.by_meaning(vector, described, request.embedder, _SIMILAR_TO_ASKED)
    found = found or matching.by_overlap(query, described)
    found |= matching.by_phrases(query, tool_set.tools)
    found |= matching.by_words(query, tool_set.triggers, tool_set.tools if need else ())
    words = need.replace(",", " ").split()
    is_only_names = bool(words) and all(word in tool_set.tools for word in words)
    opened = words[: 2 * TOOLS_OFFERED] if is_only_names else _best(request, found)
    if not need:  # It has not said what for.
        opened = list(dict.fromkeys([*opened, *(name for name, tool in tool_set.tools.items() if tool.is_everyday)]))
    rows = [f"You can now call: {', '.join(opened)}." if opened else "No tool fits that. Say so if it is needed."]
    rows += [f"{name}: {clip(guide, _LONGEST_GUIDE)}" for name in opened if (guide := tool_set.tools[name].guide)]
    rows += [f"{name}: {reason}." for name, reason in tool_set.withheld.items() if name in need]
    return Result(call, "\n".join(rows + tool_stats.hints(request.tx, opened)), "done", opened=tuple(opened))
