"""Cost and budgets in the dashboard, the API and the metrics."""

from tests.standins.model import say


def test_cost_is_shown_to_its_person_and_the_owner_who_can_set_a_budget(site):
    world = site.world
    owner, member = site.browser(world.ada), site.browser(world.bo)
    owners_api, members_api = site.api(world.ada), site.api(world.bo)
    world.ada.asks("Name a tree")
    assert "<dt>Cost today</dt><dd>Unknown" in owner.get("/dashboard/usage").text
    world.model.will(say("The Tagus.", cached_tokens=64, cost=1.25))
    world.bo.asks("Name a river"), world.bo.asks("Name a tree")

    [day] = members_api.get("/v1/usage").json()
    assert (day["cost"], day["cached_tokens"], day["unpriced_calls"]) == (1.25, 64, 1)
    page = member.get("/dashboard/usage").text
    for shown in ("<dd>$1.25", "64 cached", "Cost a day", "The price of 1 call is unknown", "You: $1.25 of $30.00"):
        assert shown in page
    assert "Everyone" not in page
    assert "<td>Bo</td><td>$1.25, plus 1 call at an unknown price" in owner.get("/dashboard/usage").text
    assert [each["cost"] for each in owners_api.get("/v1/admin/usage").json() if each["cost"]] == [1.25]
    assert members_api.get("/v1/admin/usage").status_code == 403
    metrics = owners_api.get("/metrics").text
    assert 'bethink_cost_dollars_total{role="reply"} 1.25' in metrics
    assert 'bethink_cached_tokens_total{role="reply"} 64.0' in metrics

    assert "such as 2.50" in owner.submit("/models", group="budgets", member_budget="lots").text
    saved = owner.submit("/models", group="budgets", member_budget="1", unattended_calls="none")
    assert 'value="none"' in saved.text
    assert "today's limit of $1.00" in world.bo.asks("Name a bird")
    budgets = members_api.get("/v1/budgets").json()
    assert [(each["kind"], each["limit"]) for each in budgets] == [("person", 1), ("unattended", 10)]
    assert budgets[0]["lifts_at"].startswith("2027-01-13T00:00")
