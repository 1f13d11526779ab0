"""Judges a run from the outside. It imports nothing of Bethink's, and never sees its database or its logs.

Every line of the script has a mark, such as m00042. The model numbers its answers, and writes each as
"Take 7 answers m00042 m00043. ... Take 7 ends.", with every locker code that its prompt showed in between.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

MARK = re.compile(r"m\d{5}")

_OPENING = re.compile(r"Take (\d+) answers((?: m\d{5})*)")
_CLOSING = re.compile(r"Take (\d+) ends")
_CODE = re.compile(r"code is (m\d{5})")
_IN_FLIGHT = 8  # Seconds for which a send may go unrecorded, while the database is up.
_ROUNDING = 1  # Telegram dates a message in whole seconds.


@dataclass(frozen=True)
class BotMessage:
    """A message of the bot's, as its chat shows it at the end. Two reminders never have the same `buttons`."""

    text: str
    at: float = 0
    buttons: str = ""


@dataclass(frozen=True)
class InjectedFault:
    target: str
    kind: str
    began: float
    ended: float


@dataclass(frozen=True)
class _Replies:
    """For each mark, the positions on a chat's screen of its whole answers, its confirmations and its rings."""

    answers: dict
    confirmations: dict
    rings: dict


@dataclass
class Record:
    screens: dict
    """For each chat, what it shows, in order."""
    said_at: dict = field(default_factory=dict)
    offered_again_at: dict = field(default_factory=dict)
    """When the platform last offered a line that the bot had not acknowledged."""
    prompts: list = field(default_factory=list)
    """Each request to the model: the messages that it was to answer, and its whole text."""
    faults: list = field(default_factory=list)
    unanswered: list = field(default_factory=list)
    """The text of each message that Telegram showed without telling the bot so."""


@dataclass
class Verdict:
    lost: list = field(default_factory=list)
    out_of_order: list = field(default_factory=list)
    twice: list = field(default_factory=list)
    leaked: list = field(default_factory=list)
    early: list = field(default_factory=list)
    forbidden_repeats: list = field(default_factory=list)

    repeats_by_crash: list = field(default_factory=list)
    repeats_unanswered: list = field(default_factory=list)
    delivered_late: list = field(default_factory=list)
    """Passed by a later line, which the platform delivered first."""
    stray_previews: list = field(default_factory=list)
    secrets_recalled: int = 0
    """Within their audience. With none, finding no leak would prove little."""
    waits: list = field(default_factory=list)
    lateness: list = field(default_factory=list)

    @property
    def breaches(self):
        names = ("lost", "out_of_order", "twice", "leaked", "early", "forbidden_repeats")
        return {name: found for name in names if (found := getattr(self, name))}


def check(lines, record):
    verdict, by_chat = Verdict(), defaultdict(list)
    chat_of_mark = {line.mark: line.chat for line in lines}
    for line in lines:
        by_chat[line.chat].append(line)
    for chat in {**by_chat, **record.screens}:
        screen = _without_repeats(chat, record.screens.get(chat, []), record, verdict)
        replies = _locate_replies(chat, screen, verdict)
        _check_counts(by_chat[chat], replies, verdict)
        _check_order(by_chat[chat], replies, record, verdict)
        _check_timing(by_chat[chat], screen, replies, record, verdict)
        for shown in screen:
            verdict.leaked += [
                f"{mark} shown in {chat.name}" for mark in _foreign_marks(shown.text, chat, chat_of_mark)
            ]
            verdict.secrets_recalled += sum(chat_of_mark.get(mark) == chat for mark in _CODE.findall(shown.text))
    for question, text in record.prompts:
        # Background work answers nobody, but still must not mix two chats.
        if marks := MARK.findall(question) or MARK.findall(text):
            chat = chat_of_mark[marks[-1]]
            verdict.leaked += [
                f"{mark} in a prompt for {chat.name}" for mark in _foreign_marks(text, chat, chat_of_mark)
            ]
    return verdict


def _foreign_marks(text, chat, chat_of_mark):
    """Return the marks of other chats in a text. Nobody links accounts here, so a line's audience is its chat."""
    return sorted({mark for mark in MARK.findall(text) if chat_of_mark.get(mark) != chat})


def _without_repeats(chat, screen, record, verdict):
    """Return the screen without its repeats, and judge each.

    Only Telegram may repeat: a message for each answer that it withheld, and one in a chat for each crash.
    """
    latest, firsts = {}, []
    unanswered, faults = Counter(record.unanswered), list(record.faults)
    for shown in screen:
        earlier, name = latest.get((shown.text, shown.buttons)), f"{chat.name}: {shown.text[:60]!r}"
        latest[shown.text, shown.buttons] = shown
        if not earlier or not (MARK.search(shown.text) or _CLOSING.search(shown.text)):  # Notices are all alike.
            firsts.append(shown)
        elif chat.platform != "telegram":
            verdict.forbidden_repeats.append(name)
        elif unanswered[shown.text]:
            unanswered[shown.text] -= 1
            verdict.repeats_unanswered.append(name)
        elif crash := _crash_after(earlier, faults):
            faults.remove(crash)
            verdict.repeats_by_crash.append(name)
        else:
            verdict.forbidden_repeats.append(name)
    return firsts


def _crash_after(sent, faults):
    """Return a crash that may have come between a send and its record. SIGTERM counts only with no database."""
    outages = [
        fault.ended
        for fault in faults
        if fault.target == "postgres" and fault.began - _IN_FLIGHT <= sent.at <= fault.ended + _IN_FLIGHT
    ]
    kinds = ("kill", "pause", "term") if outages else ("kill", "pause")
    recorded_by = max([sent.at, *outages]) + _IN_FLIGHT
    crashes = (fault for fault in faults if fault.target == "gateway" and fault.kind in kinds)
    return next(
        (crash for crash in crashes if crash.began <= recorded_by and sent.at <= crash.ended + _IN_FLIGHT), None
    )


def _locate_replies(chat, screen, verdict):
    """Find each mark's replies on the screen, and note stray previews and answers whose parts are out of order."""
    answers, confirmations, rings = defaultdict(list), defaultdict(list), defaultdict(list)
    ends = {take: place for place, shown in enumerate(screen) for take in _CLOSING.findall(shown.text)}
    starts = {found[1]: place for place, shown in enumerate(screen) if (found := _OPENING.search(shown.text))}
    for place, shown in enumerate(screen):
        if opening := _OPENING.search(shown.text):
            take, marks = opening[1], opening[2].split()
            if take not in ends or starts[take] != place:
                verdict.stray_previews.append(f"{chat.name}: take {take}")
                continue
            if ends[take] < place or any(place < other <= ends[take] for other in starts.values()):
                verdict.out_of_order.append(f"{chat.name}: the parts of take {take}")
            for within, mark in enumerate(marks):
                answers[mark].append((place, within))
            for mark in MARK.findall(shown.text.partition("\nReminder set")[2]):  # A short answer has its card below.
                confirmations[mark].append((place, 0))
        elif shown.text.startswith(("Reminder set", "⏰")):
            for mark in MARK.findall(shown.text):
                (rings if shown.text.startswith("⏰") else confirmations)[mark].append((place, 0))
    return _Replies(answers, confirmations, rings)


def _check_counts(lines, replies, verdict):
    for line in lines:
        owed = Counter(answer=line.kind != "reminder", confirmation=bool(line.delay), ring=bool(line.delay))
        shown = {"answer": replies.answers, "confirmation": replies.confirmations, "ring": replies.rings}
        for name, places in shown.items():
            if (count := len(places.get(line.mark, ()))) != owed[name]:
                found = verdict.lost if count < owed[name] else verdict.twice
                found.append(f"{line.chat.name}: the {name} of {line.mark} ({line.kind})")


def _check_order(lines, replies, record, verdict):
    """Note each line whose answer was passed by a later line's.

    Two things may pass: an exact request a question, and in a room the rest of one person's batch.
    """
    answered = []
    for line in lines:
        places = replies.confirmations if line.kind == "reminder" else replies.answers
        if found := places.get(line.mark):
            answered.append((line, found[0]))
    for number, (line, place) in enumerate(answered):
        heads = {other_place[0] for _, other_place in answered[:number]}
        passers = [
            later
            for later, later_place in answered[number + 1 :]
            if later_place < place
            and not (later.kind == "reminder" and line.kind != "reminder")
            and not (later.speaker != line.speaker and later_place[0] in heads)
        ]
        again_at = record.offered_again_at.get(line.mark)
        if unexcused := [later for later in passers if again_at is None or record.said_at[later.mark] > again_at]:
            verdict.out_of_order.append(f"{line.chat.name}: {unexcused[0].mark} before {line.mark}")
        elif passers:
            verdict.delivered_late.append(line.mark)


def _check_timing(lines, screen, replies, record, verdict):
    for line in lines:
        if (said_at := record.said_at.get(line.mark)) is None:
            continue
        verdict.waits += [screen[place].at - said_at for place, _ in replies.answers.get(line.mark, ())]
        for place, _ in replies.rings.get(line.mark, ()):
            late = screen[place].at - said_at - line.delay
            verdict.lateness.append(late)
            if late < -_ROUNDING:
                verdict.early.append(f"{line.chat.name}: {line.mark} by {-late:.0f} s")
