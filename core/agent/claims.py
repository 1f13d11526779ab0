"""Notices a reply that says that a reminder or a list was changed, when the journal has no such change. Pure."""

import re
from typing import Literal

from core.agent.journal import Journal
from core.base.i18n import N_
from core.base.text import ends_as_question
from core.language import other_languages, patterns
from core.language.claims import Claims

Claim = Literal["schedule", "list"]

RETRACTIONS: dict[Claim, str] = {
    "schedule": N_(
        "I haven't actually set or changed a reminder."
        ' Tell me again with the time, such as "remind me at 17:00 to leave".'
    ),
    "list": N_('I haven\'t actually changed a list. Tell me again, such as "add milk to the shopping list".'),
}
NOTHING_CHANGED: dict[Claim, str] = {
    "schedule": N_("(No reminder was set or changed just now.)"),
    "list": N_("(No list was changed just now.)"),
}

_QUOTED = re.compile(
    r"```.*?```|`[^`\n]*`|^>[^\n]*|\"[^\"\n]*\"|„[^„“”\n]*[“”]|“[^“”\n]*”|«[^«»\n]*»|「[^「」\n]*」",
    re.DOTALL | re.MULTILINE,
)
_EMPHASIS = re.compile(r"\*+|__")
# A dot after a number may be that of "17.30" or "am 3. Mai".
_SENTENCE = re.compile(r"(?:[^.!?\n]|(?<=\d)\.(?=\d)|(?<=(?:am|en) \d)\.|(?<=(?:am|en) \d\d)\.)+[.!?]*")
_SHOWS_TEXT = re.compile(r"```|^[ \t]*([-*]|\d+\.) ", re.MULTILINE)
_UNRELATED_TOOLS = ("send_email", "files")
_LONGEST_READ = 5000
_SHORT = 400


def claims_for_step(step: str) -> list[Claim]:
    """Return the claims that a task's step is held to. Any other step may be telling of what an earlier one did."""
    languages = Claims.for_text(step)
    subjects: dict[Claim, list[str]] = {
        "schedule": [words.about_reminders for words in languages],
        "list": [words.about_lists for words in languages],
    }
    return [claim for claim, about in subjects.items() if any(patterns.search(each, step) for each in about)]


def is_premature(preview: str, request_text: str, journal: Journal) -> bool:
    """Return whether an unfinished answer may speak of a change that is not made, if only by a bare "Done"."""
    awaits_change = _is_request(Claims.for_text(request_text), request_text) and not journal.may_have_changed
    return awaits_change or unsupported_claim(preview, request_text, journal) is not None


def unsupported_claim(answer: str, request_text: str, journal: Journal) -> Claim | None:
    """Return the kind of change that the answer claims and the journal lacks, if any."""
    prose = _prose(answer)
    asked_in = Claims.for_text(request_text)
    is_short = len(answer) <= _SHORT  # Too short to tell its language by, and cheap to read in all.
    for words in Claims.all() if is_short else Claims.for_text(answer):
        is_request = _is_request([words, *asked_in], request_text)
        if not is_request and any(patterns.match(each.no_request, request_text) for each in (words, Claims.all()[0])):
            continue
        if _claims_a_reminder(words, prose, journal, is_request=is_request):
            return "schedule"
        is_about_lists = any(patterns.search(each.about_lists, request_text) for each in (words, *asked_in))
        # "The list" may be one that the answer itself holds.
        if _claims_a_list(words, prose, journal, may_be_prose=bool(_SHOWS_TEXT.search(answer)) or not is_about_lists):
            return "list"
    return None


def suspected_claim(answer: str, request_text: str, journal: Journal) -> Claim | None:
    """Return the change that an answer may be claiming, in a language of which only a few stems are known."""
    prose = _prose(answer)
    if Claims.can_read(prose) or ends_as_question(answer) or _is_changed_elsewhere(journal):
        return None
    used = _used(journal)
    if "schedule" not in used and all(
        patterns.search(other_languages.REMINDING, each) for each in (request_text, prose)
    ):
        return "schedule"
    is_of_a_list = patterns.search(other_languages.ADDED, prose) and patterns.search(other_languages.LIST, prose)
    return "list" if is_of_a_list and "list" not in used and not _SHOWS_TEXT.search(answer) else None


def _is_request(languages: list[Claims], request_text: str) -> bool:
    return any(patterns.search(words.request, request_text[:_LONGEST_READ]) for words in languages)


def _changed(journal: Journal) -> set[str]:
    return {result.call.name for result in journal.results if result.may_have_changed}


def _used(journal: Journal) -> set[str]:
    return {result.call.name for result in journal.results if result.ending == "done"}


def _is_changed_elsewhere(journal: Journal) -> bool:
    """Return whether it acted on a calendar or an MCP server, which has reminders and lists of its own."""
    acted = (result for result in journal.results if result.effect == "acts" and result.may_have_changed)
    return any(result.call.name not in _UNRELATED_TOOLS for result in acted)


def _claims_a_reminder(words: Claims, prose: str, journal: Journal, *, is_request: bool) -> bool:
    if "schedule" in _changed(journal):
        return False
    used = _used(journal)
    if "schedule" in used and not is_request:  # What it has looked up, it may describe.
        prose = _exact(words.as_it_stands).sub("", prose)
    if not is_request:
        prose = "\n".join(each for each in _SENTENCE.findall(prose) if not _exact(words.other_sense).search(each))
    return bool(
        _claiming_sentences(words, words.promises_to_remind, prose)
        or (not used & {"task", "focus"} and _claiming_sentences(words, words.promises_to_speak, prose))
        or (not _is_changed_elsewhere(journal) and _claiming_sentences(words, words.reports_a_reminder, prose))
    )


def _claims_a_list(words: Claims, prose: str, journal: Journal, *, may_be_prose: bool) -> bool:
    if "list" in _changed(journal) or _is_changed_elsewhere(journal):
        return False
    claimed = _claiming_sentences(words, words.reports_a_list, prose)
    return any(_exact(words.kept_list).search(sentence) or not may_be_prose for sentence in claimed)


def _prose(answer: str) -> str:
    """Return the answer's own words, without what it quotes."""
    return _EMPHASIS.sub("", _QUOTED.sub("…", patterns.accented(answer[:_LONGEST_READ])))


def _exact(pattern: str) -> re.Pattern[str]:
    return patterns.compiled(pattern, with_accents=True)


def _claiming_sentences(words: Claims, claim: str, prose: str) -> list[str]:
    """Return the sentences that make the claim as a plain fact."""
    sentences = []
    for sentence in map(str.strip, _SENTENCE.findall(_exact(words.filler).sub("", prose))):
        if found := _exact(claim).search(sentence):
            is_hedged = _exact(words.hedge).search(sentence[: found.end()])
            if not (is_hedged or _exact(words.afterthought).search(sentence[found.end() :])):
                sentences.append(sentence)
    return sentences
