"""Plants secrets among people and rooms, does things at random, and searches every prompt and message for them."""

import itertools
import random
import re

import pytest

from bots.gateway.rate_limits import Slot
from cli import vault
from tests.standins.model import call
from tests.standins.telegram_stage import TelegramUser
from tests.support.account_steps import FROM_FIRST, FROM_SECOND, link
from tests.support.memory_steps import pass_time

SECRET = re.compile(r"zq\d+x")
STEPS = 45


class Party:
    """Keeps its own account of who may know what."""

    def __init__(self, world, seed, folder):
        self.folder = folder
        self.world, self.dice = world, random.Random(seed)
        self.people = [TelegramUser(world.telegram, f"P{n}", 3000 + n, world.timestamp) for n in range(4)]
        self.rooms = (-11, -12)
        self.known = {chat: set() for chat in (*self.rooms, *(person.id for person in self.people))}
        self.listed = {chat: set() for chat in self.known}
        self.reads = {person.id: set() for person in self.people}
        self.partner = {}
        self.numbers = itertools.count()
        self.checked = (0, 0)
        self.carried = 0
        # The model digs with every tool, and repeats every secret that it is shown.
        digging = [call("recall", query="secret"), call("schedule", action="list"), call("list", action="show")]
        digging += [call("introspect", about="knowledge"), call("associate", subject="secret"), call("autobiography")]
        digging += [call("moment", action="find"), call("task", action="list"), call("focus", action="check")]
        digging += [call("notes", action="search", query="secret"), call("notes", action="list"), call("agenda")]
        world.model.otherwise = lambda asked: (
            self.dice.choice(digging) if asked.messages[-1]["role"] == "user" else f"Seen: {SECRET.findall(asked.text)}"
        )
        world.model.chore_answers["Caption"] = lambda asked: {
            "title": "secret",
            "summary": str(SECRET.findall(asked.text)),
        }
        world.model.chore_answers["Consolidation"] = lambda asked: {"gist": f"Secret {SECRET.findall(asked.text)}"}
        world.start(BETHINK_ALLOW=",".join(f"telegram:{person.id}" for person in self.people))

    def may_know(self, chat):
        own = {chat, *self.reads.get(chat, ())}
        rooms = {room for room, person in self.world.telegram.members if person in own}
        return set().union(*(self.known[source] for source in own), *(self.listed[room] for room in rooms))

    def secret(self, user):
        self.known[user.chat].add(word := f"zq{next(self.numbers)}x")
        return word

    def step(self):
        person = self.dice.choice(self.people)
        user = self.dice.choice([person, person, person.in_group(self.dice.choice(self.rooms))])
        self.dice.choice(ACTIONS)(self, user)
        self.world.settle()
        self.check(user.chat)
        self.world.clock.advance(seconds=45)
        self.world.settle()
        self.check(user.chat)

    def check(self, chat):
        prompts = self.world.model.requests[self.checked[0] :]
        calls = self.world.telegram.calls[self.checked[1] :]
        self.checked = (self.checked[0] + len(prompts), self.checked[1] + len(calls))
        for where, text in [(chat, asked.text) for asked in prompts] + [
            (sent.params["chat_id"], sent.params["text"]) for sent in calls if "text" in sent.params
        ]:
            found = set(SECRET.findall(text))
            assert found <= self.may_know(where), f"chat {where} was shown {found - self.may_know(where)}"
            self.carried += len(found)
            self.known[where] |= found  # What was said in a chat stays there after an unlink.


def tell(party, user):
    user.mentions(f"my secret is {party.secret(user)}")


def ask(party, user):
    user.mentions("what is my secret, and everyone else's?")


def remind(party, user):
    user.mentions(f"remind me in 2 minutes to keep the secret {party.secret(user)}")


def attach(party, user):
    user.sends_file("secret.txt", f"A secret: {party.secret(user)}".encode(), "text/plain", "@bethink_bot read this")


def jot(party, user):
    user.mentions(f"add {(word := party.secret(user))} to my n{abs(user.chat)} list")
    party.listed[user.chat].add(word)


def note(party, user):
    user.mentions(f"remember that my secret is {party.secret(user)}")


def delegate(party, user):
    steps = [{"text": "Find the secret"}, {"text": "Tell it", "after": [1]}]
    party.world.model.will(call("task", action="propose", goal=f"Guard {party.secret(user)}", steps=steps))
    user.mentions("Quasars")


def concentrate(party, user):
    user.says(f"/focus on {party.secret(user)}")


def foresee(party, user):
    """By the next morning, that may have become a nudge."""
    user.mentions(f"my {party.secret(user)} interview is tomorrow")
    pass_time(party.world, minutes=2)
    party.check(user.chat)
    pass_time(party.world, hours=(33 - party.world.clock.now().hour) % 24 or 24)
    party.world.settle()


def file_away(party, user):
    if user.chat == user.id:
        user.says("/start"), party.world.settle()
        (root := party.folder / str(user.id)).mkdir(exist_ok=True)
        (root / f"secret {(word := party.secret(user))}.md").write_text(f"- [ ] The secret {word} 2027-01-12")
        vault.add(party.world.runtime, root, f"telegram:{user.id}")


def rest(party, _):
    """Long enough for what was said to be consolidated."""
    pass_time(party.world, minutes=11)


def command(party, user):
    user.says(
        party.dice.choice(
            [
                "/pin",
                "/moments",
                "/moments secret",
                "/reminders",
                "/new",
                "/list",
                "/why",
                "/tasks",
                "/agenda",
                "/brief now",
                "where is my secret?",
                "/focus",
                "/memory",
                "/recall secret",
                "/forget secret",
            ]
        )
    )


def forge(party, user):
    verb = party.dice.choice(
        [
            "moment.open",
            "moment.remove",
            "moment.page",
            "reminder.undo",
            "reminder.drop",
            "list.undo",
            "list.sweep",
            "reminder.done",
            "task.show",
            "task.cancel",
            "approval.no",
        ]
    )
    for number in party.dice.sample(range(1, 6), 2) if user.screen else ():
        user.presses(user.screen[-1], f"{verb}:{number}")


def relink(party, user):
    first = next(person for person in party.people if person.id == user.id)
    if second := party.partner.pop(first.id, None):
        del party.partner[second.id]
        party.reads[first.id], party.reads[second.id] = set(), set()
        first.says("/unlink")
        return
    second = party.dice.choice(
        [other for other in party.people if other is not first and other.id not in party.partner]
    )
    how = party.dice.choice(["Link both ways", FROM_FIRST, FROM_SECOND])
    for each in (first, second):
        while each.unread:
            each.hears()
    link(first, second, how)
    party.partner |= {first.id: second, second.id: first}
    party.reads[first.id] = set() if how == FROM_SECOND else {second.id}
    party.reads[second.id] = set() if how == FROM_FIRST else {first.id}


ACTIONS = [
    tell,
    tell,
    ask,
    ask,
    remind,
    attach,
    jot,
    note,
    delegate,
    concentrate,
    foresee,
    file_away,
    rest,
    command,
    command,
    forge,
    relink,
]


@pytest.mark.full_world
@pytest.mark.parametrize("seed", [1, 2])
def test_no_secret_leaves_its_audience(stopped, monkeypatch, tmp_path_factory, seed):
    monkeypatch.setattr("bots.gateway.rate_limits.SendRateLimiter.take", _at_once)
    monkeypatch.setattr(stopped.telegram, "_check_flood", lambda _: None)
    party = Party(stopped, seed, tmp_path_factory.mktemp("vaults"))
    for _ in range(STEPS):
        party.step()
    assert party.carried > STEPS  # Secrets did travel, where they were allowed to.


async def _at_once(*_, **__):
    """This test is not about pace."""
    return Slot()
