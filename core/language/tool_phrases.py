"""Which of Bethink's own tools a text asks for. English phrases are declared with each tool, as its triggers."""

from collections.abc import Mapping
from dataclasses import dataclass

from core.base.i18n import ENGLISH
from core.language import patterns
from core.language.phrasebook import Words, likely_language

_LONGEST_READ = 2000


@dataclass(frozen=True, kw_only=True)
class ToolPhrases(Words):
    file = "tool_phrases"

    by_tool: Mapping[str, str]


def tools_in(text: str) -> set[str]:
    text = text[:_LONGEST_READ]
    languages = ToolPhrases.for_text(text)
    return {tool for words in languages for tool, phrases in words.by_tool.items() if patterns.search(phrases, text)}


def can_tell(text: str, chat_language: str) -> bool:
    """Return whether the phrases cover both the text's language and the chat's."""
    return {likely_language(text), chat_language} <= {ENGLISH, *ToolPhrases.by_language()}
