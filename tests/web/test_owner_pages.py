"""People and health, by the API and on the dashboard, are the owner's alone."""

from tests.standins.model import refuse_the_request
from tests.support.account_steps import code_in


def test_the_owner_invites_and_removes_and_a_member_can_do_neither(site):
    world = site.world
    ada, bo, page = site.api(world.ada), site.api(world.bo), site.browser(world.ada)
    world.stranger.asks(code_in(page.submit("/people").text.partition("secret")[2]))
    assert code_in(ada.post("/v1/admin/invites").json()["code"])
    owner, member, invited = ada.get("/v1/admin/people").json()
    assert (owner["role"], invited["accounts"][0]["name"]) == ("owner", world.stranger.name)

    for method, path in (
        *(("GET", f"/v1/admin/{what}") for what in ("people", "counts", "failures")),
        ("GET", "/metrics"),
        ("POST", "/v1/admin/invites"),
        ("POST", "/v1/admin/failures/event-1/retry"),
        ("DELETE", f"/v1/admin/people/{invited['id']}"),
    ):
        assert [client.request(method, path).status_code for client in (site.anonymous, bo)] == [401, 403]
    assert [site.browser(world.bo).get(f"/dashboard/{name}").status_code for name in ("people", "health")] == [403] * 2

    assert [ada.delete(f"/v1/admin/people/{each}").status_code for each in (owner["id"], 999)] == [409, 404]
    assert ada.post("/v1/admin/failures/%00/retry").json()["field"] == "id"
    assert "Removed" in page.submit(f"/people/{member['id']}/remove").text
    assert "private assistant" in world.bo.asks("Quasars")


def test_the_health_page_retries_without_showing_the_words(site):
    world, page = site.world, site.browser(site.world.ada)
    working, world.model.otherwise = world.model.otherwise, refuse_the_request
    assert "set it aside" in world.bo.asks("Quasars")
    shown = page.get("/dashboard/health").text
    assert "Message set aside" in shown
    assert 'action="/dashboard/health/failures/event-1/retry"' in shown
    assert "Quasars" not in shown
    world.model.otherwise = working
    assert "Nothing has failed" in page.submit("/health/failures/event-1/retry").text
    assert world.bo.hears().text == "You said: Quasars"
