"""Every route, with someone else's key or session and an id of every sort."""

import re

import pytest

from tests.support.sample_data import furnish
from web.api import chat as chat_api
from web.api.schemas import parameters_of
from web.dashboard import chat as chat_page
from web.features.memory_api import api as memory_api
from web.features.registry import WEB_FEATURES

SECRET = "zanzibar"
SEARCH = {"query": "bees box", "container": "box"}
FIELDS = {"text": "overwritten", "items": ["x"], "is_ticked": True, "do": "cancel", "minutes": 5, **SEARCH}
# A word in a route's path, and the rows that its ids name: some of each sort.
IDS = {
    "message|turn": "messages GROUP BY origin, conversation_id, id IN (SELECT message_id FROM decisions)",
    "memor|trait|curiosity|thread": "memories GROUP BY kind, scope_id",
    "reminder": "reminders GROUP BY id",
    "list": "lists GROUP BY id",
    "task": "tasks GROUP BY id",
    "moment": "moments GROUP BY id",
    "conversation": "conversations GROUP BY id",
    "chat": "web_posts GROUP BY id",
    "key": "credentials GROUP BY id",
}
KEPT = ["memories", "traits", "concepts", "autobiography", "moments", "reminders", "lists", "tasks", "curiosity"]
KEPT += ["chat", "spaces", "keys", "vault/notes", "search?query=bees&container=box"]
API = [chat_api.router, *(router for feature in WEB_FEATURES for router in feature.api)]
PAGES = [chat_page.router, *(router for feature in WEB_FEATURES for router in feature.pages)]
OWNER_API = [router for feature in WEB_FEATURES for router in feature.owner_api]
OWNER_PAGES = [router for feature in WEB_FEATURES for router in feature.owner_pages]


def routes(routers, only=None):
    found = [(method, route) for router in routers for route in router.routes for method in route.methods]
    return [(method, route) for method, route in found if only in (None, method)]


def tries(client, method, route, number, item="memory", **query):
    path = re.sub(r"\{\w+\}", str(number), route.path.replace("{item}", item))
    given = FIELDS | {"post": number, "action": "reminder.undo:2", "press": "reminder.undo:2"}
    if path.startswith("/dashboard") and method == "POST":
        return client.submit(path.removeprefix("/dashboard"), **given)
    query = {name: query[name] for name in parameters_of(route) & query.keys()}
    wanted = route.body_field.field_info.annotation.model_fields if route.body_field else {}
    return client.request(method, path, json={name: given[name] for name in wanted.keys() & given}, params=query)


def reached(client, found, ids):
    """The routes that showed the secret, or did not deny that one of the ids exists."""
    paths = set()
    for method, route in found:
        takes_id = "id}" in route.path or route.path.endswith("/press")
        if takes_id:
            [*_, numbers] = (ids[words] for words in ids if re.search(words, route.path))
            answers = [tries(client, method, route, each) for each in numbers]
            answers += [
                tries(client, method, route, each, "message") for each in ids["message|turn"] if "{item}" in route.path
            ]
        else:
            answers = [tries(client, method, route, 1), tries(client, method, route, 1, **SEARCH)]
        assert all(answer.status_code < 500 for answer in answers), route.path
        if any(SECRET in answer.text.lower() or (takes_id and answer.status_code != 404) for answer in answers):
            paths.add(f"{method} {route.path}")
    return paths


def kept(client):
    """Less what merely looking changes."""
    return [re.sub(r'"(confidence|score|used_at)":[^,}]+', "", client.get(f"/v1/{path}").text) for path in KEPT]


@pytest.mark.parametrize("intruder_is_owner", [False, True])
def test_no_route_reaches_another_persons_things(closed_site, intruder_is_owner):
    site = closed_site.start(BETHINK_WEB__REQUESTS=100_000)
    world = site.world
    victim, intruder = (world.bo, world.ada) if intruder_is_owner else (world.ada, world.bo)
    own, application = furnish(site, victim, SECRET), site.api(victim, app="shop")
    ids = {words: [each for (each,) in world.rows(f"SELECT min(id) FROM {rows}")] for words, rows in IDS.items()}
    ids["jobs"] = [own.job]
    assert all(ids.values())
    for table in (rows.split()[0] for rows in IDS.values()):  # So that nothing of the intruder's has one of those ids.
        world.rows("SELECT setval(pg_get_serial_sequence(%s, 'id'), 1000)", table)
    before, key, session = kept(own), site.api(intruder), site.browser(intruder)

    assert reached(key, routes(API), ids) == set()
    assert reached(session, routes(PAGES), ids) == set()
    for client, routers in ((key, OWNER_API), (session, OWNER_PAGES)):
        if intruder_is_owner:
            assert reached(client, routes(routers, "GET"), ids) == set()
        else:
            assert {tries(client, *each, 1).status_code for each in routes(routers)} == {403}
    assert reached(application, routes([memory_api.router]), ids) == set()
    people_only = [router for router in API if router is not memory_api.router]
    assert {tries(application, *each, 1).status_code for each in routes(people_only + OWNER_API)} == {403}
    assert {tries(site.anonymous, *each, 1).status_code for each in routes(API + OWNER_API)} == {401}
    assert kept(own) == before
    assert len(reached(own, routes(API, "GET"), ids)) >= 20  # So there was something to leak.
