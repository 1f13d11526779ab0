"""Reads a request for a new reminder: its frame, whom it is for, what stands ahead of it, and any nagging."""

import re
from dataclasses import replace
from datetime import timedelta

from core.features.reminders.reading import context
from core.features.reminders.reading.leads import is_only_a_lead, read_lead
from core.features.reminders.reading.parsed import ME, US, ReminderRequest
from core.features.reminders.reading.splitting import split
from core.features.reminders.reading.subjects import read_body, read_likeliest
from core.language.time import grammar
from core.language.time.phrase import SECONDS, Phrase
from core.language.time.pieces import group
from core.language.time.recurrence import ELAPSED
from core.language.wording import Language

_SENTENCE_BREAK = re.compile(r"[?;] (?=\S)|(?:(?<=[^\W\d]{4})|(?<=\d[ap]m)|(?<=\d [ap]m))[.!] (?=\S)")
_LINK = re.compile(r"(?<!\S)\S*://\S+")
_QUOTES = '"“”„«»'
_LONGEST_AHEAD = 200


def read_request(text: str, language: Language) -> ReminderRequest | None:
    frames = (found for frame in language.requests.frames if (found := frame.search(text)))
    readings = (_in_frame(frame, language) for frame in sorted(frames, key=lambda frame: frame.start()))
    wanted = next(filter(None, readings), None)
    return replace(wanted, language=language.code) if wanted else None


def read_prompt(text: str, language: Language) -> ReminderRequest | None:
    """Read a request that is to be carried out later, such as "every Monday summarise my tasks"."""
    words = language.requests
    verb = words.for_the_assistant.search(text)
    if verb is None or not (verb.start() or words.habit.search(text)) or _asks_for_more(text, language):
        return None
    before = _without_last_courtesies(text[: verb.start()], language).strip(" ,:")
    if before and grammar.parse(before, language.code) is None:
        return None
    parts = split(text[verb.start() :], language, before, sets_time=True)
    if parts is None or parts.when is None or parts.when.is_vague or parts.when.limit:
        return None
    when = parts.when
    if before:  # "For tomorrow, suggest a dinner" gives what is asked about, not when to answer.
        is_topic = before.split()[0].lower() in language.subjects.opens_a_topic - language.subjects.opens_loosely
        is_schedule = bool(when.repeats or when.has_time or when.span) and not is_topic
    else:  # So may any single time after the request: "tell me the weather tomorrow at 8".
        ends_in_repeat = bool(words.habit.match(when.text)) and text.endswith(when.text)
        is_schedule = ends_in_repeat and not words.clause.search(parts.subject)
    return ReminderRequest(parts.subject, when, is_prompt=True, language=language.code) if is_schedule else None


def _in_frame(frame: re.Match[str], language: Language) -> ReminderRequest | None:
    ahead = _ahead_of(frame, language)
    people = _people(group(frame, "who"), language)
    if ahead is None or people is None:
        return None
    before, statement = ahead
    body = " ".join(filter(None, [group(frame, "inner").strip(), frame.string[frame.end() :].strip()]))
    wanted = _with_quoted_subject(body, before, language)
    nagging = None if wanted else language.requests.nagging.search(f" {body}")
    if nagging:
        body = nagging.string[: nagging.start()] + nagging.string[nagging.end() :]
    body, before = _with_time_set_apart(body, before, language)
    body, afterthought = _with_second_sentence(body.strip(" ,"), language)
    if wanted is None and not (_asks_for_more(body, language) or (statement and afterthought)):
        statement = statement or afterthought
        wanted = _unquoted(frame, body, before, statement, language, is_own=people == [ME])
    if wanted is None or (group(frame, "soft") and wanted.when is None and wanted.lead is None):
        return None
    if not (wanted.subject or set(people) <= {ME, US}):
        return None
    wanted = replace(wanted, when=_at_its_hour(wanted, language), who=people[0], others=tuple(people[1:]))
    if nagging or group(frame, "nag"):
        return _nagging(wanted, nagging["every"] if nagging else None, language)
    return wanted


def _unquoted(
    frame: re.Match[str], body: str, before: str, statement: str, language: Language, *, is_own: bool
) -> ReminderRequest | None:
    is_noun = bool(group(frame, "noun") or (statement and language.requests.connector.match(body)))
    wanted = read_body(body, before, language, is_noun=is_noun, is_own=is_own)
    if wanted and wanted.when and wanted.when.shifts:
        return read_lead(body, before, statement, language) or (None if statement else wanted)
    if wanted is None and (counted_back := read_lead(body, before, statement, language)):
        return counted_back
    if wanted is None and not group(frame, "soft"):
        wanted = read_likeliest(body, before, language, is_noun=is_noun, is_own=is_own)
    if wanted is None:
        return None
    if topic := group(frame, "topic"):
        wanted = replace(wanted, subject=": ".join(filter(None, [topic, wanted.subject])))
    if group(frame, "pointer") and not wanted.subject:
        wanted = replace(wanted, subject=frame["pointer"], points_back=True)
    return context.with_context(wanted, statement, language) if statement else wanted


def _at_its_hour(wanted: ReminderRequest, language: Language) -> Phrase | None:
    """Return its time. For dinner, "Friday at 7" is in the evening."""
    when, words = wanted.when, language.requests
    is_open = when and when.clocks and not when.parts and all(clock.is_bare and clock.hour > 6 for clock in when.clocks)
    if when and is_open and words.evening_event.match(wanted.lead.event if wanted.lead else wanted.subject):
        return grammar.complete(when, grammar.parse(words.evening, language.code) or when)
    return when


def _ahead_of(frame: re.Match[str], language: Language) -> tuple[str, str] | None:
    """Return the time and the statement that come before a request's own words, or None if anything else does."""
    if frame.start() > _LONGEST_AHEAD:
        return None
    typed = frame.string[: frame.start()].strip()
    ahead = _without_last_courtesies(f"{typed} ", language).strip()
    time = ahead.strip(" ,:")
    if not time or grammar.parse(time, language.code):
        return ", ".join(filter(None, [time, group(frame, "time").strip()])), ""
    if language.requests.called.match(frame.string) and len(time.split()) == 1:
        return group(frame, "time").strip(), ""
    # A courtesy parts a statement from its request as well as a comma does.
    statement = context.statement_in(ahead if ahead == typed else f"{ahead.rstrip(' ,;.!:-–—')},", language)
    return (group(frame, "time").strip(), statement) if statement else None


def _without_last_courtesies(text: str, language: Language) -> str:
    starts = (word.start() for word in re.finditer(r"(?<!\w)\S", text[:_LONGEST_AHEAD]))
    return text[: next((start for start in starts if language.requests.polite.fullmatch(text, start)), None)]


def _people(said: str, language: Language) -> list[str] | None:
    words = language.requests
    people = []
    for name in filter(None, words.name_joint.split(said)):
        if words.nobody.fullmatch(name):
            return None
        name = name.lstrip("@")
        people.append(ME if words.me.fullmatch(name) else US if words.us.fullmatch(name) else name)
    return list(dict.fromkeys(people)) or [ME]


def _with_quoted_subject(body: str, before: str, language: Language) -> ReminderRequest | None:
    """Read a request whose subject is only text, whatever times it holds."""
    quoted = language.requests.quoted.fullmatch(body)
    lead = read_body(quoted["lead"].strip(), before, language, is_noun=True, is_own=True) if quoted else None
    if quoted and lead and lead.when and not lead.subject:
        return replace(lead, subject=quoted["subject"].strip(_QUOTES))
    return None


def _with_time_set_apart(body: str, before: str, language: Language) -> tuple[str, str]:
    """Take the time from a last clause such as "and set it for 5pm", and add it to the time `before`."""
    clause = language.requests.sets_it.search(body)
    if clause is None:
        return body, before
    head, time = body[: clause.start()], body[clause.end() :]
    if grammar.parse(time, language.code):
        return head, ", ".join(filter(None, [before, time]))
    return (f"{head}, {time}" if is_only_a_lead(time, language) else body), before


def _with_second_sentence(body: str, language: Language) -> tuple[str, str]:
    """Return a request's words, and any statement that follows them. A time that follows becomes part of them."""
    first, *rest = _SENTENCE_BREAK.split(body)
    if len(rest) != 1:
        return body, ""
    if grammar.parse(rest[0], language.code):  # "To call Bo. Tomorrow at 5"
        return f"{first}, {rest[0]}", ""
    statement = context.statement_in(f"{rest[0]}.", language)
    return (first, statement) if statement else (body, "")


def _asks_for_more(text: str, language: Language) -> bool:
    text = _LINK.sub("…", text)
    return bool(_SENTENCE_BREAK.search(text) or language.requests.second_request.search(text))


def _nagging(wanted: ReminderRequest, every: str | None, language: Language) -> ReminderRequest | None:
    """Make it a request to nag.

    A short step, as in "nag me every 10 minutes", is that of the nagging and not of a repeat.
    """
    pace = grammar.parse(every, language.code) if every else wanted.when
    step = pace.every if pace else None
    if every and step is None:
        return None
    if step is None or not (every or step.unit in ELAPSED):
        return replace(wanted, nags=True)
    gap = timedelta(seconds=SECONDS[step.unit] * step.number)
    when = wanted.when
    if not every or when is None:
        rest = language.requests.pace.sub("", when.text).strip(" ,") if when else ""
        after_one_gap = language.requests.in_minutes.format(max(gap // timedelta(minutes=1), 1))
        if (when := grammar.parse(rest or after_one_gap, language.code)) is None:
            return None
    return replace(wanted, when=when, nags=True, nag_every=gap)
