"""Chat, and what is kept, over the API."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

from tests.standins.model import call, say
from tests.support.memory_steps import pass_time, tells
from tests.support.sample_data import furnish
from tests.support.waiting import eventually


def says(api, text, **options):
    return api.post("/v1/chat", json={"text": text}, **options).json()["replies"][0]


def test_a_reply_is_streamed_and_outlives_a_caller_who_hangs_up(site):
    api, gate = site.api(site.world.ada), threading.Event()
    site.world.model.will(say(0.3, "Once ", 0.3, "upon ", gate, "a time."), say("The end."))
    with api.stream("POST", "/v1/chat", json={"text": "Tell me a story", "stream": True}) as answer:
        data = (json.loads(line[6:]) for line in answer.iter_lines() if line.startswith("data: "))
        assert next(data)["text"].startswith("Once")
    gate.set()
    eventually(
        lambda: [line["text"] for line in api.get("/v1/chat").json()] == ["Tell me a story", "Once upon a time."]
    )
    done = api.post("/v1/chat", json={"text": "Go on", "stream": True}).text.rpartition("event: done\ndata: ")[2]
    assert [line["text"] for line in json.loads(done)["replies"]] == ["The end."]
    assert not site.world.ada.screen


def test_a_message_sent_again_is_answered_once_and_a_button_rewrites_its_card(site):
    api, key = site.api(site.world.ada), {"Idempotency-Key": "k"}
    card = says(api, "remind me in 2 hours to stir", headers=key)
    says(api, "/reminders")
    assert api.post("/v1/chat", json={"text": "remind me in 2 hours to stir"}, headers=key).json()["replies"] == [card]
    assert api.post("/v1/chat", json={"text": "something else"}, headers=key).status_code == 409
    assert len(api.get("/v1/reminders").json()) == 1
    assert api.post("/v1/chat/press", json={"post": card["post"], "action": "erase.yes:1"}).status_code == 404
    [after] = api.post("/v1/chat/press", json={"post": card["post"], "action": card["buttons"][0]["action"]}).json()[
        "replies"
    ]
    assert (after["post"], "cancelled" in after["text"]) == (card["post"], True)
    assert api.get("/v1/reminders").json() == []


def test_overlapping_calls_each_get_their_own_answer_and_a_stop_cuts_none_off(site):
    world, api, gates = site.world, site.api(site.world.ada), [threading.Event(), threading.Event()]
    world.model.will(say(gates[0], "First."), "Second and third.", say(gates[1], "Late."))
    with ThreadPoolExecutor() as callers:

        def send(text, stored):
            answer = callers.submit(api.post, "/v1/chat", json={"text": text})
            eventually(lambda: world.count("inbox") == stored and world.count("inbox WHERE state = 'thinking'"))
            return answer

        answers = [send(f"Tell me of planet {number}", number) for number in (1, 2, 3)]
        gates[0].set()
        texts = [[reply["text"] for reply in answer.result().json()["replies"]] for answer in answers]
        assert texts == [["First."], ["Second and third."], ["Second and third."]]
        waiting = send("Tell me of comets", 4)
        world.stop()
        assert waiting.result().json() == {"replies": [], "is_complete": False}
        gates[1].set()


def test_an_approval_can_be_given_here(site):
    world, api = site.world, site.api(site.world.ada)
    says(api, "/tools ask memorize")
    world.model.will(call("memorize", text="The gate code is blue"), "Kept.")
    card = api.post("/v1/chat", json={"text": "Could you hold on to the gate code being blue"}).json()["replies"][-1]
    after = api.post("/v1/chat/press", json={"post": card["post"], "action": card["buttons"][0]["action"]}).json()
    assert any(reply["text"].startswith("Kept.") for reply in after["replies"])


def test_a_reminder_rings_at_home_unless_the_web_chat_is_being_watched(site):
    world, api = site.world, site.api(site.world.ada)
    says(api, "remind me in 1 hour to stir")
    says(api, "remind me in 2 hours to serve")
    world.ada.asks("hello there, are you in?")
    world.clock.advance(minutes=61)
    assert "stir" in world.ada.hears().text
    api.get("/v1/chat")
    world.clock.advance(minutes=60)
    eventually(lambda: len([line for line in api.get("/v1/chat").json() if "serve" in line["text"]]) == 3)
    assert not world.ada.unread


def test_codes_and_files_pass_through_the_web_chat_and_are_not_kept(site):
    world, api = site.world, site.api(site.world.ada)
    code = says(api, "/invite")["text"].split("`")[1]
    assert "still good" in says(api, code)["text"]
    assert "usual chat" in says(api, "/dashboard")["text"]
    file = api.post("/v1/chat", json={"text": "/export"}).json()["replies"][-1]
    assert api.get(f"/v1/chat/files/{file['post']}").json()["of"] == "person"
    world.clock.advance(minutes=16)
    assert api.get(f"/v1/chat/files/{file['post']}").status_code == 404
    assert code not in api.get("/v1/chat").text + world.dump()


def test_a_fact_shows_its_source_keeps_its_history_and_is_forgotten_whole(site):
    world, api = site.world, site.api(site.world.ada)
    tells(world, world.ada, "I live in Leeds", fact="Ada lives in Leeds")
    [fact] = api.get("/v1/facts").json()
    assert [said["text"] for said in api.get(f"/v1/memories/{fact['id']}").json()["sources"]] == ["I live in Leeds"]
    new = api.patch(f"/v1/memories/{fact['id']}", json={"text": "Ada lives in York"}).json()
    assert [each["text"][13:] for each in api.get(f"/v1/memories/{new['id']}").json()["history"]] == ["Leeds", "York"]
    assert api.patch(f"/v1/memories/{fact['id']}", json={"text": "Ada lives in Hull"}).status_code == 422
    assert api.delete(f"/v1/memories/{fact['id']}", params={"dry_run": True}).json()["messages"] == 2
    assert api.delete(f"/v1/memories/{fact['id']}", params={"dryrun": True}).json()["field"] == "dryrun"
    assert "Leeds" in world.dump()
    api.delete(f"/v1/memories/{fact['id']}")
    assert "Leeds" not in world.dump()
    assert "York" in world.ada.asks("/memory")


def test_only_the_owner_changes_what_is_kept_for_everyone(site):
    site.world.ada.asks("/remember for everyone: the wifi is upstairs")
    bo = site.api(site.world.bo)
    [note] = bo.get("/v1/memories").json()
    path = f"/v1/memories/{note['id']}"
    assert (bo.patch(path, json={"text": "x"}).status_code, bo.delete(path).status_code) == (403, 403)
    site.api(site.world.ada).patch(path, json={"text": "the wifi is downstairs"})
    site.world.bo.asks("Where is the wifi?")
    assert "downstairs" in site.world.model.requests[-1].text


def test_a_trace_runs_from_route_to_tokens(site):
    world, api = site.world, site.api(site.world.ada)
    world.ada.asks("/remember my locker is 42")
    world.ada.asks("What is the capital of Peru?")
    world.model.will(call("recall", query="locker"), "It is 42.")
    world.ada.asks("Search your memory: which locker is mine?")
    trace = api.get(f"/v1/turns/{api.get('/v1/turns').json()[0]['message']['id']}").json()
    assert any("locker is 42" in each["text"] for each in trace["recalled"])
    assert ([use["tool"] for use in trace["tools"]], trace["reply"]["text"]) == (["recall"], "It is 42.")
    assert [(each["role"], each["calls"]) for each in trace["tokens"]] == [("reply", 2)]
    assert [(each["day"], each["calls"]) for each in api.get("/v1/usage").json()] == [("2027-01-12", 3)]


def test_reminders_and_lists_changed_here_show_in_the_chat(site):
    world, api = site.world, site.api(site.world.ada)
    world.ada.says("add milk to the shopping list")
    card = world.ada.hears()
    [shopping] = api.get("/v1/lists").json()
    api.post(f"/v1/lists/{shopping['id']}/items", json={"items": ["eggs"]})
    eventually(lambda: "eggs" in card.text + str(card.buttons))
    ticked = api.patch(
        f"/v1/lists/{shopping['id']}/items/{shopping['items'][0]['id']}", json={"is_ticked": True}
    ).json()
    assert [(item["text"], item["is_ticked"]) for item in ticked["items"]] == [("eggs", False), ("milk", True)]
    assert api.post("/v1/reminders", json={"text": "stir", "when": "whenever"}).json()["field"] == "when"
    made = api.post("/v1/reminders", json={"text": "stir", "when": "every day at 6pm"}).json()
    assert made["next_at"] == "2027-01-12T18:00:00Z"
    assert (
        api.post(f"/v1/reminders/{made['id']}/snooze", json={"minutes": 30}).json()["next_at"] == "2027-01-12T18:30:00Z"
    )
    world.clock.advance(hours=9)
    assert "stir" in world.ada.hears().text


def test_tasks_moments_traits_nudges_and_threads_can_be_steered(site):
    world = site.world
    api = furnish(site, world.ada, "quince")
    [task], [moment], [trait], [thread] = (
        [each for each in api.get(f"/v1/{path}").json() if "quince" in str(each)]
        for path in ("tasks", "moments", "traits", "curiosity")
    )
    assert api.post(f"/v1/tasks/{task['id']}", json={"do": "pause"}).json()["field"] == "do"
    api.post(f"/v1/tasks/{task['id']}", json={"do": "accept"})
    eventually(lambda: api.get(f"/v1/tasks/{task['id']}").json()["state"] == "completed")
    for path, it in (("moments", moment), ("traits", trait)):
        assert api.delete(f"/v1/{path}/{it['id']}").is_success
        assert it not in api.get(f"/v1/{path}").json()
    assert api.delete(f"/v1/curiosity/{thread['id']}").is_success
    assert not any(each["is_open"] for each in api.get("/v1/curiosity").json())
    assert api.patch("/v1/nudges/preferences", json={"quiet": "later"}).json()["field"] == "quiet"
    api.patch("/v1/nudges/preferences", json={"nudges": "off", "brief": "08:00"})
    pass_time(world, days=0, hours=22)
    world.settle()
    assert "quince" in world.ada.screen[-1].text
    pass_time(world, days=2)
    [nudge] = [each for each in api.get("/v1/nudges").json() if each["kind"] == "event"]
    assert nudge["verdicts"][-1]["explanation"] == "you have switched nudges off"
