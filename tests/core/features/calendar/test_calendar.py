import base64
import hashlib
import time
from contextlib import closing
from urllib.request import parse_http_list, parse_keqv_list

import pytest

from core.agent.request import Refused
from core.agent.tools import InDoubt, Unavailable
from core.features.calendar import undoing
from tests.standins.calendar import CalendarServer
from tests.standins.site import Site
from tests.support.tool_caller import Caller, problems_of

# It is Monday 25 March 2030 in Berlin, whose clocks go forward on the 31st. New York's already have.
STANDUP = "SUMMARY:Standup DTSTART;TZID=America/New_York:20300304T090000 DURATION:PT15M RRULE:FREQ=WEEKLY"
DENTIST = "SUMMARY:Dentist DTSTART:20300326T090000Z DTEND:20300326T093000Z"


@pytest.fixture
def server(tmp_path):
    with closing(CalendarServer(tmp_path / "radicale")) as server:
        yield server


@pytest.fixture
def call(tmp_path, server):
    return Caller(tmp_path / "home", caldav_url=server.url)


def listed(call, **arguments):
    return call("calendar", action="list", **arguments).splitlines()[1:]


def test_an_event_is_added_moved_and_removed(call, server):
    assert call("calendar", action="list").startswith("0 events from Mon 2030-03-25 00:00 to Mon 2030-04-01 00:00")
    title = "Tea; Zoë, <Bo>"
    said = call("calendar", action="add", title=title, start="2030-03-26T16:00", location="Café", notes="a\x08\nEND:b")
    assert said == f'Added "{title}": Tue 2030-03-26 16:00 to 17:00.'
    assert "DTSTART;TZID=Europe/Berlin:20300326T160000" in server.text()
    call("calendar", action="move", title=title.lower(), start="2030-03-26T16:00", new_start="2030-03-31")
    assert listed(call) == [f'Sun 2030-03-31 16:00 to 17:00: "{title}"; at Café; notes: a END:b']
    call("calendar", action="remove", title=title, start="2030-03-31")
    assert "VEVENT" not in server.text()


def test_the_same_call_twice_makes_one_event(call, server):
    call.key = "turn-7"
    for _ in range(2):
        call("calendar", action="add", title="Trip", start="2030-03-27", end="2030-03-29")
    assert listed(call) == ['Wed 2030-03-27 to Fri 2030-03-29, all day: "Trip"']
    assert f"UID:{undoing.uid_of(undoing.number_of(call.key))}" in server.text()


def test_a_list_is_in_the_persons_zone_with_each_repetition(call, server):
    server.put(
        "standup",
        f"{STANDUP} EXDATE;TZID=America/New_York:20300408T090000",
        "SUMMARY:Late RECURRENCE-ID;TZID=America/New_York:20300415T090000 DTSTART:20300416T180000Z DURATION:PT1H",
    )
    server.put("birthday", "SUMMARY:Birthday DTSTART;VALUE=DATE:19900327 RRULE:FREQ=YEARLY")
    server.put("floating", "SUMMARY:Run DTSTART:20300325T003000")
    server.put("yesterday", "SUMMARY:Past DTSTART;VALUE=DATE:20300324")
    server.put("off", f"{DENTIST} STATUS:CANCELLED")
    assert listed(call, end="2030-04-16") == [
        'Mon 2030-03-25 00:30: "Run"',
        'Mon 2030-03-25 14:00 to 14:15: "Standup"; repeats',
        'Wed 2030-03-27, all day: "Birthday"; repeats',
        'Mon 2030-04-01 15:00 to 15:15: "Standup"; repeats',
        'Tue 2030-04-16 20:00 to 21:00: "Late"; repeats',
    ]
    assert len(listed(call, title="birth")) == 1


@pytest.mark.parametrize("zone", ["Pacific/Auckland", "America/Los_Angeles", "UTC"])
def test_an_all_day_event_is_on_its_day_in_every_zone(call, zone):
    call.variables["timezone"] = zone
    call("calendar", action="add", title="Fair", start="2030-03-27")
    call("calendar", action="add", title="Early", start="2030-03-27T00:00")
    days = ("2030-03-26", "2030-03-27", "2030-03-28")
    assert [len(listed(call, start=day, end=day)) for day in days] == [0, 2, 0]


def test_a_weekly_event_keeps_its_hour_when_the_clocks_change(call):
    call("calendar", action="add", title="Choir", start="2030-03-26T19:00", repeat="weekly")
    assert [row[:20] for row in listed(call, end="2030-04-02")] == ["Tue 2030-03-26 19:00", "Tue 2030-04-02 19:00"]


def test_a_time_in_a_repeated_hour_is_the_one_that_was_meant(call, server):
    call("calendar", action="add", title="Night", start="2030-10-27T02:30+01:00")
    assert "DTSTART:20301027T013000Z" in server.text()
    call("calendar", action="add", title="Shift", start="2030-10-27T01:45", end="2030-10-27T02:15+01:00")
    assert listed(call, start="2030-10-27", title="Shift") == ['Sun 2030-10-27 01:45 to 02:15: "Shift"']


def test_any_key_can_name_an_event(call):
    for call.key in ("7:1", "7:2"):
        call("calendar", action="add", title="Fair", start="2030-03-27")
    assert len(listed(call)) == 2


def test_one_of_a_series_is_changed_and_the_rest_stay(call, server):
    server.put("standup", f"{STANDUP} X-KEPT:yes BEGIN:VALARM ACTION:DISPLAY DESCRIPTION:x TRIGGER:-PT5M END:VALARM")
    call("calendar", action="move", title="Standup", start="2030-03-25T14:00", new_start="2030-03-26T10:00")
    call("calendar", action="move", title="Standup", start="2030-03-26T10:00", new_start="2030-03-27T11:00")
    call("calendar", action="remove", title="Standup", start="2030-04-01T15:00")
    assert [row[:29] for row in listed(call, end="2030-04-08")] == [
        "Wed 2030-03-27 11:00 to 11:15",
        "Mon 2030-04-08 15:00 to 15:15",
    ]
    assert server.text().count("X-KEPT") == server.text().count("BEGIN:VALARM") == 2
    call("calendar", action="remove", title="Standup", start="2030-03-27")
    assert listed(call) == []
    assert "whole series" in call("calendar", action="remove", title="Standup", start="2030-04-08", series=True)
    assert "VEVENT" not in server.text()


@pytest.mark.parametrize("start", [";VALUE=DATE:20300326", ":20300326T100000", ":20300326T100000Z"])
def test_a_series_goes_with_its_last_event(call, server, start):
    server.put("course", f"SUMMARY:Course DTSTART{start} RRULE:FREQ=DAILY;COUNT=2")
    call("calendar", action="move", title="Course", start="2030-03-27", new_start="2030-03-29")
    call("calendar", action="remove", title="Course", start="2030-03-26")
    assert [row[:14] for row in listed(call)] == ["Fri 2030-03-29"]
    call("calendar", action="remove", title="Course", start="2030-03-29")
    assert "VEVENT" not in server.text()


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"action": "add", "start": "tomorrow"}, "Write a day as"),
        ({"action": "add", "start": "2030-03-31T02:30"}, "clocks go forward"),
        ({"action": "add", "start": "2030-03-26T10:00", "end": "2030-03-26T09:00"}, "before the start"),
        ({"action": "add", "start": "2030-03-26", "end": "2030-03-25"}, "before the start"),
        ({"action": "add", "start": "2030-03-26T10:00", "end": "2030-03-27"}, "for both"),
        ({"action": "move", "start": "2030-03-26"}, "give `new_start`"),
        ({"action": "move", "start": "2030-03-26", "new_start": "2030-03-27", "series": True}, "takes only"),
        ({"action": "remove", "start": "2030-03-26"}, "Several events fit"),
        ({"action": "remove", "start": "2030-03-26T10:15"}, "That day has:\n- Dentist: Tue 2030-03-26 10:00"),
        ({"action": "list", "end": "2040-01-01"}, "within a year"),
    ],
)
def test_an_unclear_request_changes_nothing(call, server, arguments, reason):
    server.put("one", DENTIST)
    server.put("two", DENTIST.replace("T09", "T15"))
    before = server.text()
    with pytest.raises(Refused, match=reason):
        call("calendar", title="Dentist", **arguments)
    assert server.text() == before


def test_an_event_that_was_edited_meanwhile_is_left_alone(call, server):
    server.put("one", DENTIST)

    def edited(environ, start_response):
        if environ["REQUEST_METHOD"] == "DELETE":
            environ["HTTP_IF_MATCH"] = environ["HTTP_IF_MATCH"].replace('"', '"older', 1)
        return server.radicale(environ, start_response)

    server.application = edited
    with pytest.raises(Refused, match="changed elsewhere"):
        call("calendar", action="remove", title="Dentist", start="2030-03-26")
    assert "Dentist" in server.text()


def test_a_write_that_is_never_confirmed_is_in_doubt(call, server):
    def slow(environ, start_response):
        answer = server.radicale(environ, start_response)
        time.sleep(3 * (environ["REQUEST_METHOD"] == "PUT"))
        return answer

    server.application, call.timeout = slow, 3
    with pytest.raises(InDoubt):
        call("calendar", action="add", title="Fair", start="2030-03-27")
    assert "Fair" in server.text()


@pytest.mark.parametrize("path", ["", "/ada/", "/ada/diary"])
def test_the_calendar_is_found_from_the_root(call, server, path):
    server.make("chores", "VTODO")
    server.make("work")
    call.variables["caldav_url"] = server.root + path
    call("calendar", action="add", title="Fair", start="2030-03-27")
    assert "Fair" in server.text("diary")


def test_a_server_that_takes_only_digest_is_answered(call, server):
    def md5(text):
        return hashlib.md5(text.encode()).hexdigest()

    def digest(environ, start_response):
        scheme, _, rest = environ["HTTP_AUTHORIZATION"].partition(" ")
        given = parse_keqv_list(parse_http_list(rest)) if scheme == "Digest" else {}
        target = md5(f"{environ['REQUEST_METHOD']}:{environ['PATH_INFO']}")
        if given.get("response") != md5(f"{md5('ada:dav:open/sesame')}:once:{target}"):
            start_response("401 Unauthorized", [("WWW-Authenticate", 'Digest realm="dav", nonce="once"')])
            return []
        basic = "Basic " + base64.b64encode(b"ada:open/sesame").decode()
        return server.radicale(environ | {"HTTP_AUTHORIZATION": basic}, start_response)

    server.application = digest
    call("calendar", action="add", title="Fair", start="2030-03-27")
    assert len(listed(call)) == 1


def test_the_password_does_not_follow_a_redirect_to_another_server(call, server):
    with closing(Site()) as other:
        server.application = lambda _, start_response: start_response("302 Found", [("Location", other.url)]) and []
        with pytest.raises(Unavailable, match="another server"):
            listed(call)
        assert not other.connections


def test_the_check_names_each_problem_and_no_password(call, server):
    def problem(url):
        call.variables["caldav_url"] = url
        return problems_of(call.settings)["calendar"]

    assert problem(server.url) is None
    assert problem(server.url.replace("sesame", "barley")) == (
        "The calendar server refused the login. Check it in BETHINK_CALDAV_URL."
    )
    assert problem(server.url.replace("diary", "dairy")) == (
        "The calendar server answered 404 Not Found. Check BETHINK_CALDAV_URL."
    )
    server.client.delete("diary/")
    assert problem(server.root).startswith("No calendar was found")
