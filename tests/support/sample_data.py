"""One of everything that a person can have, each with a word of theirs in it, made as they would make it."""

from cli import vault
from core.base.events import Sender
from core.features.nudges import curiosity
from core.memory.knowledge import Knowledge
from core.people import accounts, links
from tests.standins.model import call
from tests.support.memory_steps import pass_time, tells


def furnish(site, user, word):
    """Returns their API client, with `job` on it."""
    world, api = site.world, site.api(user)
    concepts = [{"name": f"{name} {word}", "text": f"About {word}"} for name in ("bees", "honey")]
    graph = {
        "concepts": concepts,
        "relations": [{"concept": concepts[0]["name"], "relation": word, "other": concepts[1]["name"]}],
    }
    tells(world, user, f"I keep bees and honey at {word}", fact=f"Keeps bees at {word}", extra=graph)
    tells(world, user, f"I like {word} brief", fact=f"Likes {word} brief", kind="trait", category="communication")
    for text in (
        "/pin",
        f"remind me in 9 days to {word}",
        f"add {word} to the shopping list",
        f"Haha, my {word} interview is on Friday",
    ):
        user.asks(text)
    world.model.will(
        call("task", action="propose", goal=f"Plan {word}", steps=[{"text": word}, {"text": "Conclude", "after": [1]}]),
        "Here.",
    )
    user.asks(f"Plan {word}, in the background")
    for text in (f"remind me in 8 days to ring {word}", "/export"):
        api.post("/v1/chat", json={"text": text}).raise_for_status()
    turns = {"messages": [{"role": "user", "content": f"The bees are in box {word}"}], "container": "box"}
    api.job = api.post("/v1/process", json=turns).json()["job"]
    with world.runtime.database.transaction() as tx:
        account = accounts.find(tx, "telegram", user.address)
        if not account.runs_install:
            links.join(tx, account, accounts.ensure(tx, "terminal", Sender(user.name.lower(), user.name), "local"))
        knowledge = Knowledge.of_scope(tx, account.scope_id, world.clock.now())
        knowledge.end(knowledge.add("autobiography", f"Once there was {word}.", [], title=word), world.clock.now())
        knowledge.add("autobiography", f"Now there is more {word}.", [], title=word)
        curiosity.open_thread(tx, account, knowledge.add("thought", f"Why {word}?", []))
    (folder := world.home.with_name(f"{world.home.name}-vault")).mkdir()
    (folder / "hive.md").write_text(f"---\ntitle: '{word}'\ntags: [hive]\n---\nThe bees of {word}.\n")
    vault.add(world.runtime, folder, None if account.runs_install else user.name)
    pass_time(world, minutes=11)
    return api
