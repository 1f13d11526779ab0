import hmac
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import httpx
import pytest

from cli import sandbox
from core.db.database import Outage
from core.features.local_tools import examples, owner, store
from core.features.local_tools.watching import watching
from tests.standins.feeds import FeedServer
from tests.support.account_steps import make_owner
from tests.support.local_tools import put_secrets, put_tool
from tests.support.program import free_port
from tests.support.waiting import PATIENCE, eventually

pytestmark = pytest.mark.full_world

SECRET = "a-secret-of-some-length"
BEARER = {"Authorization": f"Bearer {SECRET}"}
ECHO = "say(result=call['body'])"
# It notes each start, and waits for as long as there is a file named hold.
HELD = """
    open("/state/starts", "a").write("x")
    while os.path.exists("hold"):
        time.sleep(0.02)
    say(result=call["trigger"])
"""


class House:
    """A world with an owner, a web server, and an eye on its tools."""

    def __init__(self, world):
        self.world, self.ada, self.clock, self.home = world, world.ada, world.clock, world.home
        self._watching, self._port = ExitStack(), free_port()
        self._client = httpx.Client(base_url=f"http://127.0.0.1:{self._port}/webhooks/tools/", timeout=PATIENCE)
        put_secrets(self.home, hook={"webhook": SECRET})
        self.start(BETHINK_MODEL=None)
        make_owner(world, self.ada)

    def start(self, roles=("web", "gateway", "worker", "clock"), **changes):
        self._watching.close()
        self.world.start(roles, BETHINK_HTTP_PORT=self._port, BETHINK_CHORES__LOST_AFTER=0.5, **changes)
        self._watching.enter_context(watching(self.world.runtime, sandbox.provide))

    def put(self, name, program, **manifest):
        folder = put_tool(self.home, name, program, **manifest)
        sandbox.provide(self.world.runtime.settings)
        if schedule := manifest.get("schedule"):
            eventually(lambda: self.world.rows("SELECT FROM local_tools WHERE schedule = %s", schedule))
        return folder

    def settle(self):
        due = "SELECT FROM errands WHERE kind = %s AND due_at <= %s"
        eventually(lambda: not self.world.rows(due, store.JOB_KIND, self.clock.now()))
        self.world.settle()

    def after(self, **span):
        self.settle()
        self.clock.advance(**span)
        return self.news()

    def news(self):
        self.settle()
        return [self.ada.hears().text.split("\n\n", 1)[1] for _ in self.ada.unread]

    def starts(self, name):
        file = self.home / "tool-state" / name / "starts"
        return len(file.read_text()) if file.exists() else 0

    def signature(self, body, age=0, secret=SECRET):
        timestamp = str(int(self.world.timestamp()) - age)
        digest = hmac.new(secret.encode(), f"{timestamp}.".encode() + body, "sha256").hexdigest()
        return {"X-Bethink-Timestamp": timestamp, "X-Bethink-Signature": f"sha256={digest}"}

    def post(self, body, headers=None, name="hook"):
        headers = self.signature(body) if headers is None else headers
        return self._client.post(name, content=body, headers=headers).status_code

    def close(self):
        self._watching.close()
        self._client.close()


@pytest.fixture
def house(stopped):
    with closing(House(stopped)) as house:
        yield house


def test_a_schedule_speaks_plainly_to_the_owner_and_once_after_downtime(house):
    house.put("my_news", "say(result='**Not bold** [x](http://x.example) /forget')", schedule="every day at 11:00")
    assert house.after(minutes=40) == []
    house.clock.advance(minutes=10)
    assert house.ada.hears().text == "From the tool my_news\n\n**Not bold** [x](http://x.example) /forget"
    house.settle()
    house.start(roles=())
    house.clock.advance(days=5)
    house.start()
    house.ada.hears()
    assert house.after(hours=23) == []
    assert len(house.after(hours=1)) == 1
    assert house.world.bo.screen == []


def test_a_schedule_goes_on_after_a_clock_that_ran_ahead_is_corrected(house):
    house.put("my_news", "say(result='News')", schedule="every day at 11:00")
    assert house.after(days=365) == ["News"]
    house.clock.set("2027-01-12T10:30:00+00:00")
    eventually(lambda: house.world.count("local_tools WHERE ran_at < '2027-01-13'"))
    assert house.after(hours=1) == ["News"]


def test_a_schedule_follows_its_folder_and_an_empty_result_says_nothing(house):
    folder = house.put("quiet", "open('/state/starts', 'a').write('x'); say(result=' ')", schedule="every hour")
    assert (house.after(minutes=61), house.starts("quiet")) == ([], 1)
    house.put("quiet", HELD, schedule="every 5 minutes")
    assert house.after(minutes=6) == ["schedule"]
    aside = folder.rename(house.home / "aside")
    assert house.after(hours=2) == []
    eventually(lambda: not house.world.rows("SELECT FROM errands WHERE kind = %s", store.JOB_KIND))
    aside.rename(folder)
    eventually(lambda: house.world.rows("SELECT FROM local_tools WHERE schedule IS NOT NULL"))
    assert house.after(minutes=6) == ["schedule"]


def test_a_slow_run_is_never_overlapped(house):
    (house.put("hook", HELD, schedule="every minute", webhook="signature") / "hold").touch()
    house.clock.advance(minutes=2)
    eventually(lambda: house.starts("hook"))
    house.clock.advance(minutes=10)
    assert house.post(b"meanwhile") == 202
    house.ada.asks("/help")
    assert house.starts("hook") == 1
    (house.home / "tools" / "hook" / "hold").unlink()
    assert house.news() == ["schedule", "webhook"]


def test_a_run_that_was_cut_short_is_reported_and_not_repeated(house):
    (house.put("hook", HELD, webhook="signature") / "hold").touch()
    assert house.post(b"once") == 202
    eventually(lambda: house.starts("hook"))
    house.start()
    assert "won't be repeated" in house.ada.hears().text
    assert (house.after(hours=1), house.starts("hook")) == ([], 1)


def test_failures_are_reported_once_until_it_works_again(house):
    folder = house.put("flaky", "say(result='Fine') if os.path.exists('ok') else 1 / 0", schedule="every hour")
    [report] = house.after(minutes=61)
    assert "ZeroDivisionError" in report
    assert house.after(hours=1) == []
    (folder / "ok").touch()
    assert house.after(hours=1) == ["Fine"]
    manifest = (folder / "tool.toml").read_text()
    (folder / "tool.toml").write_text("oops")
    [report] = house.after(hours=1)
    assert "not valid TOML" in report
    assert house.after(hours=1) == []
    (folder / "tool.toml").write_text(manifest)
    assert house.ada.hears().text.endswith("Fine")


def test_an_unattended_run_may_ask_the_model_if_there_is_one(house):
    house.put("hook", "say(ask=call['body']); say(result=input())", webhook="signature", dialogue=True)
    house.post(b"Why?")
    assert house.news() == ['{"error": "The model did not answer: none is set up"}']
    house.start(BETHINK_MODEL="scripted")
    house.post(b"How?")
    assert house.news() == ['{"answer": "You said: How?"}']


def test_a_tool_that_the_owner_denies_does_not_run(house, monkeypatch):
    house.put("hook", HELD, schedule="every hour", webhook="signature")
    monkeypatch.setattr(owner, "allows", lambda tx, name: False)
    assert (house.post(b""), house.after(hours=2), house.starts("hook")) == (403, [], 0)


def test_only_a_fresh_signed_request_is_taken_and_only_once(house):
    house.put("hook", ECHO, webhook="signature"), house.put("plain", ECHO)
    body = "Café is open".encode()
    signed = house.signature(body, age=-290)
    wrong = [
        {},
        BEARER,
        house.signature(b"another body"),
        house.signature(body, secret="another-secret-entirely"),
        house.signature(body, age=310),
        house.signature(body, age=-310),
        signed | {"X-Bethink-Timestamp": str(int(signed["X-Bethink-Timestamp"]) - 1)},
        signed | {"X-Bethink-Signature": "é".encode()},
    ]
    assert [house.post(body, headers) for headers in wrong] == [401] * len(wrong)
    assert [house.post(body, name=name) for name in ("plain", "absent", "%2E%2E", "%00")] == [404] * 4
    assert (house.post(b"\xff"), house.post(b"x" * 524_289)) == (400, 413)
    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(lambda _: house.post(body, signed), range(4))) == [202, 409, 409, 409]
    assert house.news() == ["Café is open"]
    house.clock.advance(seconds=570)
    with house.world.runtime.database.transaction() as tx:
        store.prune(tx, house.clock.now())
    assert house.post(body, signed | {"X-Bethink-Signature": signed["X-Bethink-Signature"].upper()}) == 409
    assert house.world.rows("SELECT body FROM tool_webhooks") == [(None,)]
    house.clock.advance(hours=2)
    eventually(lambda: not house.world.count("tool_webhooks"))


def test_a_token_will_do_and_the_largest_body_arrives_whole(house):
    house.put("hook", "say(result=[len(call['body']), call['secrets']])", webhook="token")
    assert [house.post(b"x", headers) for headers in ({}, {"Authorization": "Bearer guess"})] == [401, 401]
    assert [house.post(b"x" * 524_288, BEARER) for _ in range(2)] == [202, 409]
    assert [house.post(b"", BEARER | {"Idempotency-Key": key}) for key in "aba"] == [202, 202, 409]
    assert house.news() == ["[524288, {}]", "[0, {}]", "[0, {}]"]


def test_thirty_a_minute_are_stored_and_wait_in_order_for_a_worker(house, monkeypatch):
    house.put("hook", "if int(call['body']) % 10 == 0: " + ECHO, webhook="signature")
    house.start(roles=("web",))
    assert house.post(b"0", {}) == 401
    assert [house.post(str(number).encode()) for number in range(31)] == [202] * 30 + [429]
    house.clock.advance(seconds=61)

    def away(*_):
        raise Outage("the database is away")

    with monkeypatch.context() as patch:
        patch.setattr(store.scheduled_jobs, "plan", away)
        assert house.post(b"40") == 503
    assert house.post(b"30") == 202
    house.start()
    assert [house.ada.hears().text.split()[-1] for _ in range(4)] == ["0", "10", "20", "30"]
    assert house.news() == []


def test_the_example_tells_only_what_is_new(house):
    with closing(FeedServer("Otters")) as site:
        folder = examples.add(house.world.runtime.settings, "feeds")
        (folder / "feeds.txt").write_text(f"{site.url}/rss")
        eventually(lambda: house.world.count("local_tools"), 120)
        assert house.after(minutes=61) == []
        site.titles.insert(0, "Badgers")
        assert house.after(hours=1) == [f"The Wire\n• Badgers {site.url}/Badgers"]
        site.go_down()
        assert "Could not read" in house.after(hours=1)[0]
        assert house.after(hours=1) == []
        site.come_up()
        assert house.after(hours=1) == []
