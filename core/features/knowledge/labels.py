"""What the kinds and categories of memory are called in a chat."""

from core.base.i18n import pgettext


def of_kind(kind: str) -> str:
    names = {
        "message": pgettext("kind of memory", "message"),
        "my reply": pgettext("kind of memory", "my reply"),
        "reminder": pgettext("kind of memory", "reminder"),
        "task": pgettext("kind of memory", "task"),
        "moment": pgettext("kind of memory", "moment"),
        "passage": pgettext("kind of memory", "passage"),
        "document": pgettext("kind of memory", "document"),
        "note": pgettext("kind of memory", "note"),
        "fact": pgettext("kind of memory", "fact"),
        "trait": pgettext("kind of memory", "trait"),
        "gist": pgettext("kind of memory", "gist"),
        "episode": pgettext("kind of memory", "episode"),
        "concept": pgettext("kind of memory", "concept"),
        "rule": pgettext("kind of memory", "rule"),
        "proposal": pgettext("kind of memory", "proposal"),
        "hint": pgettext("kind of memory", "hint"),
        "lesson": pgettext("kind of memory", "lesson"),
        "autobiography": pgettext("kind of memory", "autobiography"),
        "upcoming": pgettext("kind of memory", "upcoming"),
        "thought": pgettext("kind of memory", "thought"),
    }
    return names.get(kind, kind)


def of_category(category: str) -> str:
    names = {
        "core": pgettext("category of fact", "core"),
        "relationship": pgettext("category of fact", "relationship"),
        "physical": pgettext("category of fact", "physical"),
        "preference": pgettext("category of fact", "preference"),
        "communication": pgettext("category of fact", "communication"),
        "micro-preference": pgettext("category of fact", "micro-preference"),
        "behaviour": pgettext("category of fact", "behaviour"),
        "context": pgettext("category of fact", "context"),
    }
    return names.get(category, category)
