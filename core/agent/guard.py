"""Which calls wait for the asker's word. It goes by what a call can do, and the model has no say in it."""

import json
import re

from core.agent import named_reads
from core.agent.context import LoopContext
from core.agent.tools import Arguments, ExternalTool, Tool
from core.agent.toolset import ToolSet
from core.base.i18n import _

_ADDRESS = re.compile(r"://|www\.|\w@\w|(?<![a-z])ur[li]s?(?![a-z])", re.IGNORECASE)


def reason_to_ask(loop_context: LoopContext, tool: Tool, arguments: Arguments) -> str | None:
    """Return why this call needs the asker's approval, or None if it does not."""
    tool_set = loop_context.tool_set
    effect = tool.effect_of(arguments)
    results = loop_context.journal.results
    if effect == "acts" and any(each.ending == "unknown" and each.call.name == tool.name for each in results):
        return _("My last call of this tool may have gone through, so this could do it twice.")
    if tool.reason_to_ask and (reason := tool.reason_to_ask(loop_context, arguments)):
        return reason
    is_exposed = effect != "reads" and loop_context.has_outside_text
    is_set_to_ask = tool.name in tool_set.needs_approval and arguments.get("action") not in tool.read_actions
    if not (is_exposed or is_set_to_ask):
        return None
    if _is_harmless(loop_context, tool, arguments):
        if not (is_set_to_ask and tool.name in tool_set.always_asks):
            return None
    elif is_exposed and effect == "keeps":
        return _("I have text from outside in view, such as a page or a file, and this would change what I keep.")
    elif is_exposed:
        return _(
            "I have text from outside in view, such as a page or a file,"
            " and this would act on it or send something out."
        )
    return _("This tool is set to ask first.")


def _is_harmless(loop_context: LoopContext, tool: Tool, arguments: Arguments) -> bool:
    if tool.effect_of(arguments) == "fetches" and named_reads.is_named(loop_context, tool, arguments):
        return True
    return bool(tool.is_harmless and tool.is_harmless(loop_context, arguments))


def rests_on_permission(loop_context: LoopContext, tool: Tool, arguments: Arguments) -> bool:
    """Return whether a call that does not ask acts outside merely because the owner has allowed its tool."""
    is_allowed = tool.name not in loop_context.tool_set.needs_approval
    return tool.effect_of(arguments) == "acts" and is_allowed and not loop_context.has_outside_text


def may_be_local(tool_set: ToolSet, tool: Tool, arguments: Arguments) -> bool:
    """Return whether a card should suggest marking the tool as local, which would stop it from asking."""
    if _ADDRESS.search(json.dumps([list(tool.parameters), dict(arguments)], default=str)):
        return False  # It takes an address, so it probably reaches out.
    is_candidate = isinstance(tool, ExternalTool) and tool.can_be_local and not tool.is_remote
    return is_candidate and tool.effect != "reads" and tool.name not in tool_set.always_asks
