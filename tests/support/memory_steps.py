"""A scripted adjudicator, and the waiting that background work needs."""

import re

from tests.support.waiting import eventually


def number_of(asked, words):
    """The number that the consolidation prompt gives the last message with these words."""
    return int(re.findall(rf"^\[(\d+)\].*{words}", asked.last, re.MULTILINE)[-1])


def id_of(asked, words):
    return int(re.search(rf"^id (\d+),.*{words}", asked.last, re.MULTILINE)[1])


def pass_time(world, **span):
    world.settle()
    world.clock.advance(**span)
    eventually(lambda: not world.rows("SELECT FROM errands WHERE due_at <= %s", world.clock.now()))


def tells(world, user, text, op="add", fact="", about=None, extra=None, **fields):
    """The user says something, and ten quiet minutes later the model stages one operation on it."""

    def adjudicate(asked):
        operation = {"op": op, "text": fact, "sources": [number_of(asked, re.escape(text))], **fields}
        return {"gist": "", "operations": [operation | ({"id": id_of(asked, about)} if about else {})], **(extra or {})}

    world.model.chore_answers["Consolidation"] = adjudicate
    user.asks(text)
    pass_time(world, minutes=11)
    world.model.chore_answers["Consolidation"] = {"gist": ""}


def held(world):
    rows = world.rows("SELECT text FROM memories WHERE kind IN ('fact', 'trait') AND valid_to IS NULL ORDER BY id")
    return [text for (text,) in rows]


def calls_for(world, shape):
    return [asked for asked in world.model.chores if asked.shape == shape]


def forgets(user, words, **fields):
    user.says(words, **fields)
    user.presses(question := user.hears(), "Forget")
    eventually(lambda: question.text.startswith("Forgotten"))
    return question
