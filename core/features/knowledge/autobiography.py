"""A person's story so far."""

from core.agent.request import Request
from core.agent.tools import ToolOutcome, internal_tool
from core.base.text import one_line
from core.features.knowledge.remembering import knowledge

_EPISODES = 8


@internal_tool(
    "reads", triggers=("my story", "my life so far", "how have i changed", "my autobiography", "our history")
)
def autobiography(request: Request) -> ToolOutcome:
    """Read the person's story so far."""
    store = knowledge(request)
    stories = store.current("autobiography")
    episodes = sorted(store.current("episode"), key=lambda each: each.at)
    episodes = episodes[-_EPISODES:]
    rows = [f"{story.text}\nWhat last changed, on {story.at:%Y-%m-%d}: {story.title}" for story in stories]
    rows = rows or ["No story has been written yet. That is done at night, from what was learned that day."]
    rows += [f"{episode.at.astimezone(request.zone):%Y-%m-%d}: {one_line(episode.text, 300)}" for episode in episodes]
    return ToolOutcome("\n".join(rows), drawn_from=tuple(known.item for known in (*stories, *episodes)))
