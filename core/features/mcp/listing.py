"""What a server lists, as Bethink's tools."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from core.agent import tool_names
from core.agent.arguments import BadSchema, Parameters
from core.agent.tools import Arguments, ExternalTool, InDoubt, ToolContext, Unavailable
from core.base.text import one_line, storable
from core.features.mcp.config import Entry
from core.llm.types import Json, Schema

_LONGEST_DESCRIPTION = 1024  # OpenAI's limit. The whole of a longer one is the tool's guide.
_LONGEST_GUIDE = 6000


@dataclass(frozen=True)
class Listed:
    name: str
    description: str
    schema: Json
    is_read_only: bool
    is_known_to_write: bool = False
    """Its server says that it does, where many say nothing."""

    def unfinished(self, why: str) -> Exception:
        """Return the error for a call that was sent, and came to no clear end."""
        return Unavailable(why) if self.is_read_only else InDoubt(why)


def offered(
    server: str, entry: Entry, listed: Iterable[Listed], perform: Callable[[Listed, ToolContext, Arguments], str]
) -> tuple[list[ExternalTool], list[str]]:
    """Return the tools, and a line for each that is left out."""
    tools = []
    problems = []
    for each in listed:
        name = tool_names.of_mcp(server, each.name)
        description = storable(each.description or each.name)
        try:
            parameters = Parameters(each.schema)
        except BadSchema as fault:
            problems.append(f"MCP tool {name} is left out: its schema {fault}. Only its server can mend that.")
            continue
        tools.append(
            ExternalTool(
                schema=Schema(name, one_line(description, _LONGEST_DESCRIPTION), parameters.portable),
                check=parameters.check,
                effect="fetches" if each.is_read_only else "acts",
                guide=description[:_LONGEST_GUIDE] if len(description) > _LONGEST_DESCRIPTION else "",
                is_private=not entry.shared,
                is_added=True,
                can_be_local=not each.is_known_to_write,
                is_remote=entry.is_remote,
                perform=partial(perform, each),
            )
        )
    return tools, problems
