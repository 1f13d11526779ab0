"""Every route, with someone else's key or session and every id there is."""

import itertools
import re

import pytest

from tests.furnishing import furnish
from web.app import API, PAGES

SECRET = "zanzibar"
BODY = {"text": "overwritten", "items": ["x"], "is_ticked": True, "do": "cancel", "minutes": 5, "query": "bees box"}
NOT_TRIED = (
    "/v1/erase",
    "/dashboard/account/erase",
    "/dashboard/sign-",
    "/docs",
)  # They take no id, and end the caller.
TABLES = [
    "memories",
    "messages",
    "reminders",
    "lists",
    "list_items",
    "tasks",
    "moments",
    "conversations",
    "web_posts",
    "credentials",
]


def routes(modules):
    found = [(method, route) for module in modules for route in module.router.routes for method in route.methods]
    return [(method, route) for method, route in found if not route.path.startswith(NOT_TRIED)]


def body_for(route, number):
    fields = route.body_field.field_info.annotation.model_fields if route.body_field else {}
    given = BODY | {"post": number, "action": "reminder.undo:2", "container": "box"}
    return {name: value for name, value in given.items() if name in fields} if fields else None


def all_that_is_seen(api):
    """What the victim sees, less what merely looking changes."""
    paths = "memories traits concepts autobiography moments reminders lists tasks curiosity chat spaces vault/notes"
    seen = {path: api.get(f"/v1/{path}").json() for path in paths.split()}
    seen["box"] = api.get("/v1/search", params={"query": "bees box", "container": "box"}).json()
    return re.sub(r"'(confidence|score)': [\d.]+", "", str(seen)), len(api.get("/v1/keys").json())


@pytest.mark.parametrize("intruder_is_owner", [False, True])
def test_no_route_reaches_another_persons_things(closed_site, tmp_path, intruder_is_owner):
    site = closed_site.start(BETHINK_WEB__REQUESTS=100_000)
    world = site.world
    victim, intruder = (world.bo, world.ada) if intruder_is_owner else (world.ada, world.bo)
    own = furnish(site, victim, SECRET, tmp_path / "vault")
    ids = sorted({each for table in TABLES for (each,) in world.rows(f"SELECT id FROM {table}")})
    world.rows("SELECT setval(pg_get_serial_sequence(name, 'id'), 1000) FROM unnest(%s::text[]) name", TABLES)
    before = all_that_is_seen(own)

    def sweep(client, modules, methods):
        """The routes that showed the secret, or that took one of the victim's ids."""
        reached = set()
        for method, route in routes(modules):
            is_admin = "/admin" in route.path or "/install" in route.path
            if method not in methods or (is_admin and intruder_is_owner and method != "GET"):
                continue
            takes_id = bool(re.search(r"\{(id|item_id)\}", route.path)) and not is_admin
            numbers = [own.job] if "jobs" in route.path else ids if takes_id or "press" in route.path else [1]
            for number, item in itertools.product(numbers, ["memory", "message"][: 1 + ("{item}" in route.path)]):
                path = re.sub(r"\{\w+\}", str(number), route.path.replace("{item}", item))
                for query in [{}] + [{"query": "bees box", "container": "box"}] * (not takes_id):
                    if hasattr(client, "submit") and method == "POST":
                        answer = client.submit(
                            path.removeprefix("/dashboard"), **BODY, post=number, press="reminder.undo:2"
                        )
                    else:
                        body = None if hasattr(client, "submit") else body_for(route, number)
                        answer = client.request(method, path, json=body, params=query)
                    assert answer.status_code < 500, (method, path)
                    if SECRET in answer.text.lower() or (takes_id and answer.status_code != 404):
                        reached.add(f"{method} {route.path}")
        return reached

    everything = ("GET", "POST", "PUT", "PATCH", "DELETE")
    assert sweep(site.api(intruder), API, everything) == set()
    assert sweep(site.browser(intruder), PAGES, everything) == set()
    application = site.api(victim, app="shop")
    assert all(
        application.get(route.path).status_code == 403
        for method, route in routes(API)
        if method == "GET" and "{" not in route.path and route.path not in ("/v1/spaces", "/ready")
    )
    assert SECRET not in application.post("/v1/deep-memory", json={"query": "bees", "container": "box"}).text
    assert all_that_is_seen(own) == (before[0], before[1] + 1)
    if not intruder_is_owner:  # The same sweep does find it with the right key, so there was something to leak.
        assert len(sweep(own, API, ["GET"])) >= 22
