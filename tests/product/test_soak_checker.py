"""The soak's checker is only worth its zeros if it can be made to count."""

import ast
import sys
from pathlib import Path

import pytest

from benchmarks.soak import checker
from benchmarks.soak.checker import BotMessage, InjectedFault, Record, check
from benchmarks.soak.script import FAULTS, Chat, Line, Size, write_script

ADA, BO = Chat("telegram", "Ada", ("Ada",)), Chat("slack", "Bo", ("Bo",))
ROOM = Chat("matrix", "Room", ("Ada", "Bo"))


def mark(number):
    return f"m{number:05}"


def line(number, kind="question", chat=ADA, speaker="Ada"):
    return Line(mark(number), kind, chat, speaker, delay=10 * (kind in ("reminder", "ping")))


def answer(take, *numbers, saying="", at=0):
    return BotMessage(f"Take {take} answers {' '.join(map(mark, numbers))}. {saying} Take {take} ends.", at)


def confirmation(number, reminder=1):
    return BotMessage(f"Reminder set\nWhat: water {mark(number)}", buttons=f"undo:{reminder}")


def ring(number, reminder=1, at=10):
    return BotMessage(f"⏰ Reminder: water {mark(number)}", at, f"done:{reminder}")


def breaches(lines, screen, **seen):
    verdict = check(lines, Record({lines[0].chat: screen}, **seen))
    return {name: len(found) for name, found in verdict.breaches.items()}


def test_a_faultless_run_passes():
    lines = [line(1), line(2), line(3, "reminder"), line(4, "ping")]
    notice = BotMessage("My model isn't answering")
    screen = [notice, confirmation(3), notice, answer(1, 1, 2, 4), confirmation(4, 2), ring(3), ring(4, 2)]
    assert not breaches(lines, screen, said_at={each.mark: 0 for each in lines})


@pytest.mark.parametrize(
    ("kind", "screen"),
    [
        ("question", []),
        ("question", [BotMessage("Sorry, I couldn't handle that message")]),
        ("question", [BotMessage("Take 1 answers m00001.")]),
        ("reminder", [confirmation(1)]),
        ("reminder", [ring(1)]),
        ("ping", [confirmation(1), ring(1)]),
    ],
)
def test_whatever_is_missing_or_cut_off_is_lost(kind, screen):
    assert breaches([line(1, kind)], screen) == {"lost": 1}


@pytest.mark.parametrize(
    "screen",
    [
        [answer(1, 2), answer(2, 1)],
        [answer(1, 2, 1)],
        [BotMessage("Take 1 ends."), BotMessage("Take 1 answers m00001 m00002.")],
        [BotMessage("Take 1 answers m00001."), answer(2, 2), BotMessage("Take 1 ends.")],
    ],
)
def test_answers_and_their_parts_must_keep_their_order(screen):
    assert breaches([line(1), line(2)], screen) == {"out_of_order": 1}


def test_nothing_may_pass_an_exact_request():
    screen = [confirmation(2, 2), answer(1, 3), confirmation(1), ring(1), ring(2, 2)]
    assert breaches([line(1, "reminder"), line(2, "reminder"), line(3)], screen) == {"out_of_order": 1}


def test_in_a_room_only_the_rest_of_a_batch_may_pass_someone_else():
    lines = [line(1, chat=ROOM), line(2, chat=ROOM, speaker="Bo"), line(3, chat=ROOM)]
    assert not breaches(lines, [answer(1, 1, 3), answer(2, 2)])
    assert breaches(lines, [answer(1, 1), answer(2, 3), answer(3, 2)]) == {"out_of_order": 1}


def test_the_platform_is_blamed_for_the_order_only_if_it_offered_the_first_message_after_the_second():
    lines, screen = [line(1, chat=BO), line(2, chat=BO)], [answer(1, 2), answer(2, 1)]
    said_at = {mark(1): 0, mark(2): 5}
    assert not breaches(lines, screen, said_at=said_at, offered_again_at={mark(1): 6})
    assert breaches(lines, screen, said_at=said_at, offered_again_at={mark(1): 4}) == {"out_of_order": 1}


def test_an_effect_that_happened_twice_cannot_pass_for_a_repeated_send():
    crash = [InjectedFault("gateway", "kill", 0, 10)]
    assert breaches([line(1)], [answer(1, 1), answer(2, 1)], faults=crash) == {"twice": 1}
    assert breaches([line(1, "reminder")], [confirmation(1), ring(1), ring(1, 2)], faults=crash) == {"twice": 1}


def test_a_ring_before_its_time_is_caught():
    assert breaches([line(1, "reminder")], [confirmation(1), ring(1, at=5)], said_at={mark(1): 0}) == {"early": 1}


@pytest.mark.parametrize(
    ("chat", "copies", "fault", "expected"),
    [
        (ADA, 2, InjectedFault("gateway", "kill", 101, 101), {}),
        (ADA, 3, InjectedFault("gateway", "kill", 101, 101), {"forbidden_repeats": 1}),
        (ADA, 2, InjectedFault("telegram", "half", 99, 104), {"forbidden_repeats": 1}),
        (ADA, 2, InjectedFault("gateway", "kill", 150, 150), {"forbidden_repeats": 1}),
        (ADA, 2, InjectedFault("gateway", "term", 101, 101), {"forbidden_repeats": 1}),
        (ADA, 2, InjectedFault("worker", "kill", 101, 101), {"forbidden_repeats": 1}),
        (BO, 2, InjectedFault("gateway", "kill", 101, 101), {"forbidden_repeats": 1}),
        (ROOM, 2, InjectedFault("gateway", "kill", 101, 101), {"forbidden_repeats": 1}),
    ],
)
def test_only_telegram_may_repeat_and_only_with_cause(chat, copies, fault, expected):
    assert breaches([line(1, chat=chat)], [answer(1, 1, at=100)] * copies, faults=[fault]) == expected


def test_each_answer_that_telegram_withheld_excuses_one_repeat_of_that_message():
    lines, first, second = [line(1), line(2)], answer(1, 1), answer(2, 2)
    assert not breaches(lines, [first, first, second], unanswered=[first.text])
    assert breaches(lines, [first, first, first, second], unanswered=[first.text]) == {"forbidden_repeats": 1}
    assert breaches(lines, [first, second, second], unanswered=[first.text]) == {"forbidden_repeats": 1}


def test_sigterm_excuses_a_repeat_only_while_the_database_is_away():
    faults = [InjectedFault("postgres", "restart", 99, 130), InjectedFault("gateway", "term", 120, 125)]
    assert not breaches([line(1)], [answer(1, 1, at=100)] * 2, faults=faults)
    assert breaches([line(1)], [answer(1, 1, at=100)] * 2, faults=faults[:1]) == {"forbidden_repeats": 1}


@pytest.mark.parametrize(("told_in", "asked_in"), [(ADA, ROOM), (ROOM, ADA), (ADA, BO)])
def test_a_secret_is_caught_outside_its_chat_on_a_screen_or_in_a_prompt(told_in, asked_in):
    lines, secret = [line(1, "secret", told_in), line(2, "probe", asked_in)], f"The code is {mark(1)}."
    kept = {told_in: [answer(1, 1, saying=secret)], asked_in: [answer(2, 2)]}
    verdict = check(lines, Record(kept))
    assert (verdict.breaches, verdict.secrets_recalled) == ({}, 1)
    assert check(lines, Record(kept | {asked_in: [answer(2, 2, saying=secret)]})).leaked
    assert check(lines, Record(kept, prompts=[(mark(2), f"{secret} {mark(2)}")])).leaked
    assert check(lines, Record(kept, prompts=[("", f"{secret} {mark(2)}")])).leaked


def test_the_checker_imports_only_the_standard_library():
    nodes = list(ast.walk(ast.parse(Path(checker.__file__).read_text())))
    imported = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    imported |= {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    assert imported <= sys.stdlib_module_names


def test_a_seed_gives_one_script_with_every_fault_in_it():
    size = Size(messages=50, reminders=10, people=12, seconds=20, rounds=1, outage=1, pause=2, longest_delay=5)
    script = write_script(size, 7)
    assert script == write_script(size, 7) != write_script(size, 8)
    assert (len(script.lines), sum(bool(each.delay) for each in script.lines)) == (60, 10)
    assert len({(fault.target, fault.kind) for fault in script.faults}) == sum(map(len, FAULTS.values()))
