import threading
from contextlib import closing

import pytest

from bots.common.adapter import Gone, RateLimited, Rejected, TooLarge, Unavailable, Unreachable
from core.base.events import Place
from core.base.replies import Reply
from core.chat.parts import Part
from tests.standins import slack_rules as rules
from tests.standins.model import say
from tests.standins.slack import SlackServer
from tests.standins.slack_office import Office
from tests.standins.slack_rules import Refusal
from tests.support.waiting import eventually

pytestmark = pytest.mark.full_world

EAGER = {"BETHINK_DELIVERY__PREVIEW_AFTER": 0, "BETHINK_DELIVERY__PREVIEW_EVERY": 0.05}
GENERAL = Place("slack", "C0GENERAL", is_room=True)


@pytest.fixture
def office(stopped):
    return stopped.add(Office)


@pytest.fixture
def idle(office):
    """With no gateway, for calling the adapter's verbs one by one."""
    return office.start(roles=())


def send(office, reply, place=GENERAL, **options):
    def verb(adapter):
        [body] = adapter.render(reply)
        return adapter.send(Part(place, body, "1.1", office.clock.now(), **options))

    return office.call(verb)


@pytest.mark.parametrize("failure", [None, "message_not_in_streaming_state"])
def test_a_long_streamed_answer_arrives_whole_in_order_and_once(office, failure):
    words, gate = [f"wörd{number:04}" for number in range(1000)], threading.Event()
    office.model.will(say(" ".join(words[:100]) + " ", gate, " ".join(words[100:])))
    office.start(**EAGER).ada.says("tell me a long story")
    office.ada.hears()
    if failure:
        office.slack.trouble("chat.update", Refusal(failure))
    gate.set()
    office.world.settle()
    assert " ".join(post.text for post in office.ada.screen).split() == words


def test_an_answer_whose_preview_cannot_be_updated_takes_its_place(idle):
    preview = send(idle, Reply("Once upon"))
    idle.slack.trouble("chat.update", Refusal("edit_window_closed"))
    send(idle, Reply("Once upon a time"), replaces=preview)
    assert [post.text for post in idle.general.posts] == ["Once upon a time"]


def test_a_ping_split_across_chunks_is_inert_in_every_post_and_edit(office):
    ada, gate = office.ada.at(office.general), threading.Event()
    office.model.will(say("Attention @here <!chan", gate, "nel> and <@U0BO>"))
    office.start(**EAGER)
    ada.mentions("make an announcement")
    post = ada.hears()
    gate.set()
    office.world.settle()
    assert ada.screen[-1].text == "Attention @here <!channel> and <@U0BO>"
    assert post.versions[0] != ada.screen[-1].text
    assert not office.slack.workspace.pings
    assert not any(call.params["unfurl_links"] for call in office.slack.called("chat.postMessage"))


@pytest.mark.parametrize(("outcome", "posts"), [("drop", 1), ("ignore", 2)])
@pytest.mark.parametrize("in_room", [False, True])
def test_a_send_in_doubt_is_looked_for_before_it_is_repeated(office, outcome, posts, in_room):
    office.slack.trouble("chat.postMessage", outcome)
    office.start(BETHINK_SLACK__SEND_TIMEOUT=1, BETHINK_DELIVERY__PREVIEW_AFTER=60)
    ada = office.ada.at(office.general) if in_room else office.ada
    ada.mentions("what is a quince?")
    answer = ada.hears()
    office.world.settle()
    assert ada.screen == [answer]
    assert len(office.slack.called("chat.postMessage")) == posts
    assert office.world.rows("SELECT state, platform_id FROM outbox_parts") == [("sent", answer.ts)]


def test_the_look_goes_through_every_page_and_nothing_is_sent_until_it_works(idle):
    first = send(idle, Reply("Quasars"))
    idle.slack.workspace.page_size = 2
    for number in range(5):
        idle.bo.at(idle.general).says(f"chatter {number}")
    idle.slack.trouble("conversations.history", "drop", times=2)
    with pytest.raises(Unreachable):
        send(idle, Reply("Quasars"), is_repeat=True)
    assert send(idle, Reply("Quasars"), is_repeat=True) == first
    assert len(idle.slack.called("chat.postMessage")) == 1


def test_a_send_that_was_turned_away_is_not_looked_for(office):
    office.slack.trouble("chat.postMessage", rules.flood(0))
    office.start(BETHINK_DELIVERY__PREVIEW_AFTER=60).ada.asks("what is a quince?")
    assert len(office.slack.called("chat.postMessage")) == 2
    assert not office.slack.called("conversations.history")


def test_a_send_in_doubt_is_still_looked_for_after_the_look_was_turned_away(office):
    office.slack.trouble("chat.postMessage", "drop")
    office.slack.trouble("conversations.history", rules.flood(0))
    office.start(BETHINK_DELIVERY__PREVIEW_AFTER=60).ada.asks("what is a quince?")
    office.world.settle()
    assert len(office.slack.called("chat.postMessage")) == 1


def test_once_slack_asks_one_look_to_wait_no_other_is_made(idle):
    idle.slack.trouble("conversations.history", rules.flood(30))

    async def look_twice(adapter):
        [body] = adapter.render(Reply("Quasars"))
        for place in (GENERAL, Place("slack", idle.ada.channel.id, is_room=False)):
            with pytest.raises(RateLimited):
                await adapter.send(Part(place, body, "1.1", idle.clock.now(), is_repeat=True))

    idle.call(look_twice)
    assert len(idle.slack.called("conversations.history")) == 1


def test_refusals_become_the_gateways_errors(idle):
    for refusal, kind in [
        (rules.flood(35), RateLimited),
        (Refusal("is_archived"), Gone),
        (Refusal("not_in_channel"), Gone),
        (Refusal("restricted_action"), Rejected),
        (Refusal("token_revoked"), Unreachable),
        (Refusal("missing_scope"), Unreachable),
        (Refusal("", 503), Unreachable),
    ]:
        idle.slack.trouble("chat.postMessage", refusal)
        with pytest.raises(kind) as raised:
            send(idle, Reply("Quasars"))
        assert kind is not RateLimited or raised.value.seconds == 35
    idle.slack.go_down()
    with pytest.raises(Unreachable):
        send(idle, Reply("Quasars"))


def test_what_is_refused_is_sent_more_plainly(idle):
    idle.slack.trouble("chat.postMessage", Refusal("invalid_blocks"))
    idle.slack.trouble("chat.postMessage", Refusal("restricted_action_thread_locked"))
    send(idle, Reply("[Recipe](https://example.org/beans)"), Place("slack", "C0GENERAL", True, "1.000001"))
    [post] = idle.general.posts
    assert (post.text, post.thread) == ("Recipe (https://example.org/beans)", None)


def test_a_deleted_card_is_not_brought_back_by_its_update(idle):
    with pytest.raises(Rejected):
        send(idle, Reply("New title"), replaces="1.000001", is_passing=True)
    assert not idle.general.posts


def test_a_reaction_is_made_once_and_is_a_message_where_it_cannot_be(idle):
    thanks = idle.ada.at(idle.general).says("thanks")
    for _ in range(2):
        assert send(idle, Reply(reaction="👍"), reply_to=thanks.ts) is None
    assert thanks.reactions == {("U0BETHINK", "+1")}
    idle.slack.scopes.remove("reactions:write")
    send(idle, Reply(reaction="👍"), reply_to=thanks.ts)
    assert (idle.general.posts[-1].text, idle.general.posts[-1].thread) == ("👍", thanks.ts)


def test_of_a_long_thread_the_root_and_the_latest_replies_are_read(idle, monkeypatch):
    monkeypatch.setattr("bots.slack.history.MOST_THREAD_REPLIES", 100)
    bo = idle.bo.at(idle.general)
    root = bo.says("root")
    replies = [bo.says(str(number), under=root) for number in range(120)]
    thread = Place("slack", "C0GENERAL", True, root.ts)
    send(idle, Reply("my own words"), thread)
    asking = bo.says("summarise", under=root)
    bo.says("later", under=root)
    heard = idle.call(lambda adapter: adapter.read_thread(thread, asking.ts))
    assert [line.text for line in heard] == ["root", *map(str, range(20, 120))]
    assert idle.call(lambda adapter: adapter.read_message(GENERAL, replies[7].ts)).text == "7"
    bo.deletes(replies[7])
    with pytest.raises(Unavailable, match="deleted"):
        idle.call(lambda adapter: adapter.read_message(GENERAL, replies[7].ts))


def test_who_is_present(idle):
    idle.slack.workspace.page_size = 1
    idle.bo.at(idle.general).leaves()
    assert idle.call(lambda adapter: adapter.room_presence(GENERAL, ["U0ADA", "U0BO", "U0SAM"])).present == {
        "U0ADA",
        "U0SAM",
    }


def test_a_login_page_is_not_taken_for_the_file(office):
    office.slack.scopes.remove("files:read")
    ada = office.start().ada
    ada.sends_file("cat.png", b"\x89PNG", "image/png", caption="what is this?")
    assert "files:read" in ada.hears().text
    office.world.settle()
    assert not office.model.requests
    assert "DOCTYPE" not in office.world.dump()


def test_downloads(idle):
    page = idle.ada.upload("page.html", "text/html", b"<p>Mine</p>")
    for ref in (page["url_private"], page["id"]):
        assert idle.call(lambda adapter, ref=ref: adapter.download(ref, 11)) == b"<p>Mine</p>"
    with pytest.raises(TooLarge):
        idle.call(lambda adapter: adapter.download(page["url_private"], 10))


def test_the_token_goes_to_no_other_server_even_by_a_redirect(idle):
    moved, notes = (idle.ada.upload(name, "text/plain", b"beans") for name in ("moved.txt", "notes.txt"))
    idle.slack.redirects[moved["id"]] = notes["url_private"]
    assert idle.call(lambda adapter: adapter.download(moved["url_private"], 99)) == b"beans"
    with closing(SlackServer()) as other:
        idle.slack.redirects[moved["id"]] = outside = f"{other.url}/files/F1/notes.txt"
        for ref in (outside, moved["url_private"]):
            with pytest.raises(Unavailable, match="outside Slack"):
                idle.call(lambda adapter, ref=ref: adapter.download(ref, 99))
        assert not other.file_requests


def test_a_reminder_for_a_channel_that_the_bot_has_left_goes_to_the_dm(office):
    ada = office.start().ada
    ada.asks("what is a quince?")
    ada.at(office.general).mentions("remind me in 2 hours to stretch")
    ada.at(office.general).hears()
    ada.at(office.general).removes_the_bot()
    office.world.settle()
    office.clock.advance(hours=2)
    assert "stretch" in eventually(lambda: ada.unread)[0].text
