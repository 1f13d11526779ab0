"""What a model is shown of the lists."""

import re

from core.base.ids import Item
from core.base.text import clip
from core.feature import PromptLine, PromptQuery
from core.features.lists import cards, names
from core.features.lists.store import Lists
from core.language import patterns, tool_phrases

_LENGTH = 1200  # characters
_MESSAGE_READ = 2000


def relevant_lists(query: PromptQuery) -> list[PromptLine]:
    """Return the lists that a message names or names an item of, or all of them if it is about lists."""
    request = query.request
    store = Lists(request.tx, request.audience)
    text = request.text[:_MESSAGE_READ]
    said = set(names.words(text))
    keys = {names.key(word) for word in re.findall(r"[\w-]+", text)}
    is_about_lists = query.label.startswith("list") or "list" in tool_phrases.tools_in(text)
    lines = []
    room = _LENGTH
    for each in store.all():
        items = [item.text for item in store.items(each) if item.state == "open"]
        is_named = names.key(each.name) in keys
        has_item = any(set(words) <= said for words in map(names.words, [names.bare(each.name), *items]) if words)
        is_within = any(patterns.is_unspaced(words) and words in text for words in (each.name, *items))
        if room > 0 and (is_about_lists or is_named or has_item or is_within):
            line = clip(f"{cards.title(each)}: {', '.join(items) or 'empty'}", room)
            lines.append(PromptLine(line, Item("list", each.id)))
            room -= len(line)
    return lines
