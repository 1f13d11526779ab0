"""Memory for other programs."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.standins.model import fail, say
from tests.support.memory_steps import calls_for, number_of, pass_time
from tests.support.waiting import eventually


def tell(api, text, **fields):
    answer = api.post("/v1/process", json={"messages": [{"role": "user", "content": text}], **fields})
    assert answer.status_code == 202, answer.text
    return answer.json()["job"]


def found(api, query, route="context", **fields):
    return [hit["text"] for hit in api.post(f"/v1/{route}", json={"query": query, **fields}).json()["evidence"]]


def test_what_a_program_stores_is_found_at_once_by_it_and_by_the_chat(site):
    api, model = site.api(site.world.ada), site.world.model
    tell(api, "My sister Mira lives in Utrecht")
    model.will("Her sister lives in Utrecht.", "In Utrecht [1] [7].")
    brief = api.post("/v1/context", json={"query": "Where does my sister live?"}).json()
    assert brief["text"] == "Her sister lives in Utrecht."
    assert {"id", "kind", "text", "at", "score"} <= brief["evidence"][0].keys()
    assert api.post("/v1/deep-memory", json={"query": "Where does Mira live?"}).json()["text"] == "In Utrecht [1]."
    site.world.ada.asks("Where does my sister live?")
    assert all("Utrecht" in asked.text for asked in model.requests)


def test_with_nothing_relevant_no_model_is_called(site):
    api = site.api(site.world.ada)
    tell(api, "My sister Mira lives in Utrecht")
    for route in ("context", "deep-memory"):
        assert api.post(f"/v1/{route}", json={"query": "boiling point of mercury"}).json() == {
            "text": "",
            "evidence": [],
        }
    assert not site.world.model.requests


def test_the_evidence_comes_alone_when_the_model_fails_or_there_is_none(site):
    api = site.api(site.world.ada)
    job = tell(api, "I am allergic to peanuts")
    site.world.model.otherwise = lambda _: fail(500)
    failed = api.post("/v1/context", json={"query": "peanuts"}).json()
    assert (failed["text"], len(failed["evidence"]), failed["note"][:24]) == ("", 1, "The model did not answer")
    site.start(BETHINK_MODEL=None)
    assert found(api, "What am I allergic to?", "deep-memory") == ["I am allergic to peanuts"]
    assert api.get(f"/v1/jobs/{job}").json()["status"] == "done"


def test_briefs_that_wait_for_the_model_hold_up_no_other_route(site):
    api, model, gate = site.api(site.world.ada), site.world.model, threading.Event()
    tell(api, "I play the oboe")
    model.otherwise = lambda _: say(gate, "She does.")
    with ThreadPoolExecutor(45) as callers:  # More than the server has threads for ordinary routes.
        briefs = [callers.submit(found, api, "oboe") for _ in range(45)]
        try:
            eventually(lambda: model.in_flight == 45, 60)
            assert api.get("/v1/me").is_success
        finally:
            gate.set()
    assert all(brief.result() for brief in briefs)


def test_a_job_is_done_once_it_has_been_learned_from_and_only_a_users_words_count(site):
    world, api = site.world, site.api(site.world.ada, app="shop")
    world.model.chore_answers["Consolidation"] = lambda asked: {
        "gist": "",
        "operations": [{"op": "add", "text": "The user wears size 44", "sources": [number_of(asked, "size 44")]}],
    }
    messages = [
        {"role": "system", "content": "You sell shoes"},
        {"role": "user", "content": [{"type": "text", "text": "I wear size 44"}, {"type": "image_url"}], "id": "m1"},
        {"role": "assistant", "tool_calls": []},
    ]
    job = api.post("/v1/process", json={"messages": messages, "user": "u1"}).json()
    assert (job["status"], job["messages"]) == ("stored", 2)
    pass_time(world, minutes=11)
    assert api.get(f"/v1/jobs/{job['job']}").json()["status"] == "done"
    [asked] = calls_for(world, "Consolidation")
    assert "Ada" not in asked.last
    evidence = api.post("/v1/context", json={"query": "What size do I wear?", "user": "u1"}).json()["evidence"]
    assert {(hit["kind"], hit["speaker"]) for hit in evidence} >= {("fact", None), ("message", "User")}
    assert "m1" in [hit["id"] for hit in evidence]
    assert "44" not in world.ada.asks("/memory")


def test_an_idempotency_key_counts_once_and_refuses_other_messages(site):
    api = site.api(site.world.ada)
    api.headers["Idempotency-Key"] = "first"
    assert tell(api, "I play the oboe") == tell(api, "I play the oboe")
    assert site.world.count("messages") == 1
    clash = api.post("/v1/process", json={"messages": [{"role": "user", "content": "I play the tuba"}]})
    assert (clash.status_code, clash.json()["field"]) == (409, "Idempotency-Key")
    other = site.api(site.world.bo)
    other.headers["Idempotency-Key"] = "first"
    tell(other, "I play the tuba")


def test_containers_applications_and_their_users_are_all_apart(site):
    ada, bo, shop, diary = (
        site.api(site.world.ada),
        site.api(site.world.bo),
        *(site.api(site.world.ada, app) for app in ("shop", "diary")),
    )
    places = [(ada, {}), (ada, {"container": "work"}), (ada, {"container": "home"}), (bo, {"container": "work"})]
    places += [(shop, {}), (shop, {"user": "Ada"}), (shop, {"user": "u2"}), (shop, {"user": "u2", "container": "work"})]
    places += [(diary, {"user": "u2"})]
    for number, (api, fields) in enumerate(places):
        tell(api, f"My locker code is {number}", **fields)
    for number, (api, fields) in enumerate(places):
        assert found(api, "What is my locker code?", "deep-memory", **fields) == [f"My locker code is {number}"]
    assert ada.post("/v1/context", json={"query": "locker", "user": "u2"}).json()["field"] == "user"
    assert shop.delete("/v1/spaces", params={"user": "u2"}).status_code == 204
    assert [f"code is {number}" in site.world.dump() for number in (5, 6, 7, 8)] == [True, False, False, True]
    assert [space["user"] for space in shop.get("/v1/spaces").json()] == ["", "Ada"]
    shop.delete("/v1/spaces", params={"everything": True})
    assert [f"code is {number}" in site.world.dump() for number in (1, 4, 5, 8)] == [True, False, False, True]


def test_containers_are_exported_and_everything_is_erased(site):
    api, shop = site.api(site.world.bo), site.api(site.world.bo, "shop")
    tell(api, "quince one", container="orchard", conversation="pruning")
    tell(shop, "quince two", user="customer")
    api.post("/v1/chat", json={"text": "quince three"})
    exported = api.get("/v1/export").text
    assert ["api/orchard/pruning" in exported, "quince two" in exported, "quince three" in exported] == [
        True,
        False,
        True,
    ]
    assert api.post("/v1/erase", json={"confirm": "yes"}).json()["field"] == "confirm"
    assert api.post("/v1/erase", json={"confirm": "erase everything"}).status_code == 204
    assert (api.get("/v1/me").status_code, shop.get("/v1/spaces").status_code) == (401, 401)
    pass_time(site.world, minutes=1)
    assert not [word for word in ("quince", "orchard", "pruning", "customer") if word in site.world.dump()]


def test_bad_input_names_its_field(site):
    api = site.api(site.world.ada)
    for body, field in [
        (b'{"messages": []}', "messages"),
        (b'{"messages": [{"role": "king", "content": "x"}]}', "messages.0.role"),
        (b'{"messages": [{"role": "user"}]}', "messages.0.content"),
        (b'{"messages": [{"role": "user", "content": " \\u0000"}]}', "messages"),
        (b'{"messages": [{"role": "user", "content": "x", "at": "0001-01-01T00:00:00+01:00"}]}', "messages.0.at"),
        (b'{"messages": [{"role": "user", "content": "x"}], "containr": "work"}', "containr"),
        (b'{"messages": [{"role": "user", "content": "x"}], "container": 7}', "container"),
        (b"{", "body"),
    ]:
        answer = api.post("/v1/process", content=body, headers={"Content-Type": "application/json"})
        assert (answer.status_code, answer.json()["field"]) == (422, field)
    assert site.world.count("messages") == 0


def test_half_an_emoji_and_a_missing_content_type_lose_nothing(site):
    api = site.api(site.world.ada)
    answer = api.post("/v1/process", content=b'{"messages": [{"role": "user", "content": "my oboe \\ud83d"}]}')
    assert answer.status_code == 202
    assert found(api, "oboe") == ["my oboe \ufffd"]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_same_three_are_an_mcp_server(site, mode):
    async def use():
        async with (
            httpx2.AsyncClient(
                headers={"Authorization": f"Bearer {site.key(site.world.ada)}"}, trust_env=False
            ) as http,
            Client(streamable_http_client(f"{site.url}/mcp", http_client=http), mode=mode) as client,
        ):
            assert [tool.name for tool in (await client.list_tools()).tools] == ["process", "context", "deep_memory"]
            await client.call_tool("process", {"messages": [{"role": "user", "content": "I play the oboe"}]})
            return await client.call_tool("context", {"query": "oboe"}), await client.call_tool("deep_memory", {})

    brief, refused = asyncio.run(use())
    assert brief.structured_content["evidence"][0]["text"] == "I play the oboe"
    assert (refused.is_error, refused.content[0].text) == (True, "query: Field required")
    assert site.anonymous.post("/mcp", json={}).status_code == 401
