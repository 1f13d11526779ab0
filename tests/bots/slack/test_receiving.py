import json

import httpx
import psycopg
import pytest

from tests.standins import slack_rules as rules
from tests.standins.model import call
from tests.standins.slack import SIGNING_SECRET, signed
from tests.standins.slack_office import Office
from tests.standins.slack_rules import Refusal
from tests.standins.slack_users import SlackUser, add_channel
from tests.support.waiting import PATIENCE, eventually

pytestmark = pytest.mark.full_world

BROKEN = Refusal("internal_error", 500)


@pytest.fixture
def office(stopped):
    return stopped.add(Office)


def test_a_mention_that_comes_twice_and_then_unfurls_is_answered_once(office):
    ada = office.start().ada.at(office.general)
    question = ada.mentions("what is https://example.org/?a=1&b=2 about?")
    office.slack.workspace.change(question, attachments=[{"title": "Example", "text": "A page"}])
    answer = ada.hears()
    office.world.settle()
    assert answer.thread == question.ts
    assert [asked.question.split(": ")[-1] for asked in office.model.requests] == [
        "what is https://example.org/?a=1&b=2 about?"
    ]
    assert not ada.unread


def test_an_event_first_seen_as_a_retry_is_answered_once(office):
    post = office.start().ada.says("are you there?", announced=False)
    event = post.fields | {"channel": post.channel, "channel_type": "im"}
    office.slack.emit(event, attempt=2)
    assert "are you there?" in office.ada.hears().text
    office.world.settle()
    office.clock.advance(minutes=6)
    office.start().slack.emit(event, attempt=3)
    office.world.settle()
    assert len(office.model.requests) == 1
    assert not office.ada.unread


def test_nothing_is_acknowledged_before_it_is_stored(office):
    office.slack.ack_wait = 0.1
    office.start()
    with psycopg.connect(office.world.variables["DATABASE_URL"]) as holder:
        holder.execute("LOCK inbox IN EXCLUSIVE MODE")
        office.ada.says("what is a quince?")
        [delivery] = office.slack.deliveries
        eventually(lambda: delivery.attempt > 2)
        assert delivery.ack is None
    office.ada.hears()
    eventually(lambda: delivery.ack is not None)
    office.world.settle()
    assert not office.ada.unread


@pytest.mark.parametrize("mishap", ["drop_socket", "stall_socket", "refresh_socket"])
def test_a_socket_that_ends_or_stalls_is_replaced(office, mishap):
    office.slack.ack_wait = 1
    office.start(BETHINK_SLACK__PING_EVERY=0.6)
    [first] = eventually(lambda: list(office.slack.sockets))
    getattr(office.slack, mishap)()
    eventually(lambda: set(office.slack.sockets) - {first})
    assert "still there?" in office.ada.asks("still there?")


def test_it_comes_back_after_an_outage_and_a_malformed_event(office):
    office.start()
    eventually(lambda: office.slack.sockets)
    office.slack.go_down()
    malformed = office.slack.emit({"type": "message", "channel_type": "im", "ts": "soon", "text": 7})
    office.ada.says("what is a quince?")
    office.slack.come_up()
    assert "quince" in office.ada.hears().text
    eventually(lambda: malformed.ack == {})


def test_only_the_asker_follows_up_without_a_mention_and_only_until_another_speaks(office):
    ada, bo = office.start().ada.at(office.general), office.bo.at(office.general)
    question = ada.mentions("what is a quince?")
    ada.hears()
    ada.says("can it be eaten raw?", under=question)
    answer = ada.hears()
    assert answer.thread == question.ts
    assert "eaten raw" in answer.text
    ada.says(f"<@{bo.id}> do you grow them?", under=question)
    bo.says("I grow medlars", under=question)
    ada.says("since when?", under=question)
    ada.says("unrelated gossip")
    office.world.settle()
    assert not ada.unread
    assert "medlars" not in office.world.dump()
    assert "gossip" not in office.world.dump()


def test_summarise_this_reads_the_thread(office):
    ada, bo = office.start().ada.at(office.general), office.bo.at(office.general)
    office.slack.workspace.page_size = 2
    alert = {"user": "U0PAGER", "bot_id": "B0PAGER", "bot_profile": {"name": "Pager"}}
    root = bo.says(attachments=[{"title": "Disk full", "text": "on db-2"}], **alert)
    bo.says(f"<@{ada.id}> logs & backups ate it", under=root)
    office.stranger.at(office.general).says("I rotated them", under=root)
    bo.says("lunch, anyone?")
    ada.mentions("summarise this", under=root)
    assert ada.hears().thread == root.ts
    prompt = office.model.requests[-1].text
    for words in ("Pager", "Disk full", "@Ada logs", "backups ate it", "Sam", "I rotated them"):
        assert words in prompt
    assert "lunch" not in prompt


def test_an_edit_that_adds_the_mention_is_answered_once(office):
    ada = office.start().ada.at(office.general)
    post = ada.says("what is a quince?")
    ada.edits(post, "<@U0BETHINK> what is a quince?")
    assert ada.hears().thread == post.ts
    office.world.settle()
    assert not ada.unread


def test_a_deleted_message_is_erased_even_if_its_thread_lives_on(office):
    ada = office.start().ada.at(office.general)
    office.model.will("Noted.")
    post = ada.mentions("what rhymes with marzipan?")
    ada.hears()
    office.world.settle()
    ada.deletes(post)
    office.world.settle()
    assert "marzipan" not in office.world.dump()


def test_slash_commands(office):
    ada = office.start().ada
    ada.commands("")
    assert "remind" in ada.hears().text
    ada.at(office.general).commands("remind me in 2 hours to water the R&D ferns")
    card = ada.at(office.general).hears()
    assert "R&D ferns" in card.text
    assert card.thread is None


@pytest.mark.parametrize(("channel", "kind"), [("C0OPEN", "channels"), ("C0SHUT", "groups"), ("D0THEIRS", "im")])
def test_a_command_where_the_bot_is_not_is_answered_in_the_acknowledgement(office, channel, kind):
    elsewhere = add_channel(office.slack, channel, office.ada, office.bo, kind=kind, with_bot=False)
    delivery = office.start().ada.at(elsewhere).commands("reminders")
    assert "/invite @bethink" in eventually(lambda: delivery.ack)["text"]
    assert office.world.count("inbox") == 0


def test_the_wildcard_leaves_out_guests_and_other_workspaces(office):
    partner = SlackUser(office.slack, "Pat", "U0PAT", team_id="T0OTHER", tz=None)
    colleague = SlackUser(office.slack, "Cy", "U0CY", team_id="T0SISTER", enterprise_user={"teams": ["T0HOME"]})
    office.start()
    assert "slack:U0SAM" in office.stranger.asks("what is a quince?")
    assert "slack:U0PAT" in partner.asks("what is a quince?")
    assert "quince" in colleague.asks("what is a quince?")
    assert len(office.model.requests) == 1


def test_the_time_zone_comes_from_the_profile(office):
    office.slack.workspace.users[office.ada.id]["tz"] = "Asia/Tokyo"
    assert "8:15 PM" in office.start().ada.asks("remind me in 1 hour to stretch")


@pytest.mark.parametrize("failure", [BROKEN, rules.flood(30), Refusal("missing_scope")])
def test_a_member_stays_one_while_profiles_cannot_be_read(office, failure):
    office.start().ada.asks("what is a quince?")
    office.slack.trouble("users.info", failure, times=99)
    office.clock.advance(hours=1)
    assert "medlar" in office.ada.asks("what is a medlar?")
    office.world.settle()
    assert "sloe" in office.start().ada.asks("what is a sloe?")
    assert office.world.rows("SELECT name FROM accounts WHERE platform = 'slack'") == [("Ada",)]


def test_a_newcomer_whose_profile_cannot_be_read_waits_for_the_retry(office):
    office.slack.ack_wait = 0.3
    office.slack.trouble("users.info", BROKEN, times=2)
    assert "quince" in office.start().ada.asks("what is a quince?")
    assert office.slack.deliveries[0].attempt > 1


def test_app_home_shows_each_person_only_their_own(office):
    office.start().ada.asks("remind me in 2 hours to tell @here about the ferns")
    assert "tell @here about the ferns" in office.ada.opens_home()
    assert "ferns" not in office.bo.opens_home()
    assert office.stranger.opens_home().endswith("your id: slack:U0SAM")


def test_a_pin_in_a_thread_is_confirmed_there_and_can_be_taken_back(office):
    ada, bo = office.start().ada.at(office.general), office.bo.at(office.general)
    root = bo.says("recipes, please")
    recipe = bo.says("Soak the beans overnight", under=root)
    ada.pins(recipe, "eyes")
    ada.pins(recipe, "round_pushpin")
    card = ada.hears()
    assert card.thread == root.ts
    assert "Soak the beans" in card.text
    permalink = f"https://home.slack.example/archives/C0GENERAL/p{recipe.ts.replace('.', '')}"
    assert permalink in [element.get("url") for element in card.elements]
    ada.unpins(recipe, "round_pushpin")
    eventually(lambda: "Soak the beans" not in card.text)


def test_events_commands_and_presses_over_http(office):
    ada = office.start_on_http().ada
    assert "quince" in ada.asks("what is a quince?")
    ada.commands("remind me in 2 hours to stretch")
    card = ada.hears()
    ada.presses(card, "Undo")
    eventually(lambda: "Reminder cancelled" in card.text)
    assert not office.slack.called("apps.connections.open")


def test_http_takes_only_what_slack_signed_just_now(office):
    office.start_on_http()
    now = office.clock.now().timestamp()

    def post(body, headers):
        return httpx.post(office.slack.request_url, content=body, headers=headers, trust_env=False, timeout=PATIENCE)

    challenge = json.dumps({"type": "url_verification", "challenge": "say this"}).encode()
    assert post(challenge, signed(challenge, now)).json() == {"challenge": "say this"}
    event = {"type": "message", "channel": "D0ADA", "user": "U0ADA", "ts": f"{now:.6f}", "text": "Quasars"}
    body = json.dumps({"type": "event_callback", "event": event}).encode()
    for headers in (
        {},
        signed(body, now, SIGNING_SECRET[::-1]),
        signed(body, now - 600),
        signed(challenge, now),
        signed(body, now) | {"x-slack-request-timestamp": "9" * 400},
    ):
        assert post(body, headers).status_code == 401
    for junk in (b"{not json", b"payload=%5B%5D"):
        assert post(junk, signed(junk, now)).status_code == 400
    assert office.world.count("inbox") == 0
    assert post(body, signed(body, now)).status_code == 200
    assert office.world.count("inbox") == 1


def long_thread(office):
    bo = office.bo.at(office.general)
    root = bo.says("Where do we hold the offsite?")
    for number in range(1, 81):
        bo.says("Decided: Ghent." if number == 8 else f"Thought {number}. " + "More on that. " * 20, under=root)
    return root


def test_a_thread_of_eighty_replies_is_in_view_whole_and_only_grows(office):
    ada, root = office.start().ada.at(office.general), long_thread(office)
    office.model.otherwise = lambda _: "Ghent."
    for question in ("what did we decide?", "and why?"):
        ada.mentions(question, under=root)
        ada.hears()
    first, second = (asked.text for asked in office.model.requests)
    assert "Bo: Decided: Ghent." in first
    assert "Left out" not in first.partition("Where do we")[2]
    assert second.startswith(first.partition("<context>\n")[0])
    assert second.count("Ada: what did we decide?") == 1


def test_what_a_small_model_is_not_shown_of_a_thread_is_marked_and_can_be_opened(office):
    ada, root = office.start(BETHINK_MODEL_CONTEXT=4096).ada.at(office.general), long_thread(office)
    office.model.will(call("read_more", part="thread", find="decided"), lambda asked: asked.last)
    ada.mentions("what did we decide?", under=root)
    assert "Decided: Ghent." in ada.hears().text
    prompt = office.model.requests[0].text
    assert [words in prompt for words in ("the offsite", "Ghent", "Left out: replies 1 to", "Thought 80")] == [
        True,
        False,
        True,
        True,
    ]


def test_what_was_forgotten_or_came_before_new_is_not_read_back_from_the_thread(office):
    ada, model = office.start().ada.at(office.general), office.model
    model.otherwise = lambda _: "Noted."
    root = office.bo.at(office.general).says("Where do we hold the offsite?")

    def prompt_for(text):
        ada.mentions(text, under=root)
        ada.hears()
        return model.requests[-1].text

    prompt_for("my salary is 91000 zloty")
    ada.mentions("forget my salary", under=root)
    ada.presses(question := ada.hears(), "Forget")
    eventually(lambda: question.text.startswith("Forgotten"))
    assert [words in prompt_for("Name a tree") for words in ("offsite", "zloty")] == [True, False]
    prompt_for("/new")
    assert "offsite" not in prompt_for("Name a lake")


def test_a_tasks_step_is_shown_the_thread_that_asked_for_it(office):
    ada, model = office.start().ada.at(office.general), office.model
    root = office.bo.at(office.general).says("The budget is 700 euros, and no flights")
    steps = [{"text": "Gather"}, {"text": "Conclude", "after": [1]}]
    model.will(call("task", action="propose", goal="Plan the offsite", steps=steps), "Here is my plan.")
    ada.mentions("plan this in the background", under=root)
    ada.presses(ada.hears(), "Accept")
    step = eventually(lambda: [asked for asked in model.requests if "Your step: Gather" in asked.last])[0]
    assert "no flights" in step.text


def test_a_thread_in_a_direct_chat_keeps_what_came_before_it(office):
    ada, model = office.start(BETHINK_MODEL_CONTEXT=4096).ada, office.model
    model.otherwise = lambda _: "A steady answer of some length. " * 12
    root = ada.says("The hotel costs 480")
    ada.hears()
    for number in range(14):
        ada.asks(f"Subject number {number}", under=root)
    assert "] The hotel costs 480" in model.requests[-1].text
