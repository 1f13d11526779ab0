"""Notices a reply that says that something was done, when the journal has no such change. Pure."""

import re
from typing import Literal, get_args

from core.agent.journal import Journal
from core.base.i18n import N_
from core.base.text import ends_as_question
from core.language import other_languages, patterns
from core.language.claims import Claims, Deed

Claim = Literal["schedule", "list", "setting", "forgetting", "email"]
CLAIMS: tuple[Claim, ...] = get_args(Claim)

RETRACTIONS: dict[Claim, str] = {
    "schedule": N_(
        "I haven't actually set or changed a reminder."
        ' Tell me again with the time, such as "remind me at 17:00 to leave".'
    ),
    "list": N_('I haven\'t actually changed a list. Tell me again, such as "add milk to the shopping list".'),
    "setting": N_("I haven't actually changed a setting just now. /help all lists the commands that do."),
    "forgetting": N_("I haven't actually forgotten anything just now. Send /forget with a few words of it."),
    "email": N_("I haven't actually sent an email just now."),
}
NOTHING_CHANGED: dict[Claim, str] = {
    "schedule": N_("(No reminder was set or changed just now.)"),
    "list": N_("(No list was changed just now.)"),
    "setting": N_("(No setting was changed just now.)"),
    "forgetting": N_("(Nothing was erased just now.)"),
    "email": N_("(No email was sent just now.)"),
}
SETTING_TOOLS = ("settings", "nudges")

_QUOTED = re.compile(
    r"```.*?```|`[^`\n]*`|^>[^\n]*|\"[^\"\n]*\"|„[^„“”\n]*[“”]|“[^“”\n]*”|«[^«»\n]*»|「[^「」\n]*」",
    re.DOTALL | re.MULTILINE,
)
_EMPHASIS = re.compile(r"\*+|__")
# A dot after a number may be that of "17.30" or "am 3. Mai".
_SENTENCE = re.compile(r"(?:[^.!?\n]|(?<=\d)\.(?=\d)|(?<=(?:am|en) \d)\.|(?<=(?:am|en) \d\d)\.)+[.!?]*")
_CLAUSE_END = re.compile(r"[,;!?\n]|\.(?!\d)|吗")
_QUESTION = re.compile(r"[?؟]|[吗呢か]\W*$")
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
    languages = Claims.for_text(request_text)
    is_request = (
        _is_request(languages, request_text)
        or asks_for_a_reminder(request_text)
        or any(_asks(words, deed.asks, request_text) for words in languages for deed in _deeds(words).values())
    )
    awaits_change = is_request and not journal.may_have_changed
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
    return next((claim for claim in _reported_deeds(answer, journal) if _is_asked_for(claim, request_text)), None)


def suspected_claim(answer: str, request_text: str, journal: Journal) -> Claim | None:
    """Return a change that the journal lacks, and that the answer may be claiming or leaving the person to assume."""
    if _is_changed_elsewhere(journal):
        return None
    if _leaves_a_reminder_unset(answer, request_text, journal):
        return "schedule"
    if not _is_no_request(request_text) and (reported := _reported_deeds(answer, journal)):
        return reported[0]
    prose = _prose(answer)
    if Claims.can_read(prose) or ends_as_question(answer):
        return None
    used = _used(journal)
    if "schedule" not in used and all(
        patterns.search(other_languages.REMINDING, each) for each in (request_text, prose)
    ):
        return "schedule"
    is_of_a_list = patterns.search(other_languages.ADDED, prose) and patterns.search(other_languages.LIST, prose)
    return "list" if is_of_a_list and "list" not in used and not _SHOWS_TEXT.search(answer) else None


def asks_for_a_reminder(request_text: str) -> bool:
    said = _prose(request_text)
    if patterns.search(other_languages.REMIND_ME, said) and patterns.search(other_languages.WHEN, said):
        return not patterns.match(Claims.all()[0].no_request, said)
    return any(_asks(words, words.remind_me, said) and patterns.search(words.when, said) for words in Claims.all())


def _asks(words: Claims, asking: str, request_text: str) -> bool:
    """Return whether the message has these words, other than in a question about them or a text to translate."""
    said = _prose(request_text)
    if not (found := patterns.search(asking, said)):
        return False
    opening = _CLAUSE_END.split(said[: found.start()])[-1]
    return not any(patterns.match(each.no_request, opening) for each in (words, Claims.all()[0]))


def _is_no_request(request_text: str) -> bool:
    return any(patterns.match(words.no_request, request_text) for words in Claims.for_text(request_text))


def _leaves_a_reminder_unset(answer: str, request_text: str, journal: Journal) -> bool:
    """Return whether a reminder was asked for, none was set, and the answer, whatever its words, is no question back.

    "Done, tomorrow at 8. Anything else?" is none.
    """
    was_tried = any(each.call.name == "schedule" and each.effect != "reads" for each in journal.results)
    if was_tried or _used(journal) & {"task", "focus"}:  # The account of the turn tells how that went.
        return False
    sentences = _SENTENCE.findall(_prose(answer))
    stated = [each.strip() for each in sentences if not _QUESTION.search(each)]
    languages = Claims.all()
    says_done = any(patterns.match(rf"\W*({words.done})\b", each) for words in languages for each in stated[:1])
    reminding = "|".join([other_languages.REMINDING, *(words.about_reminders for words in languages)])
    when = "|".join([other_languages.WHEN, "[点點]"])
    tells_when = any(patterns.search(reminding, each) and patterns.search(when, each) for each in stated)
    if asks_for_a_reminder(request_text):
        return len(stated) == len(sentences) or says_done or tells_when
    # The message may be the answer to "When?".
    return says_done and tells_when and not (journal.results or _is_no_request(request_text))


def _deeds(words: Claims) -> dict[Claim, Deed]:
    return {"setting": words.setting, "forgetting": words.forgetting, "email": words.email}


def _is_asked_for(claim: Claim, request_text: str) -> bool:
    return any(_asks(words, _deeds(words)[claim].asks, request_text) for words in Claims.all())


def _reported_deeds(answer: str, journal: Journal) -> list[Claim]:
    """Return what the answer says was done, other than to reminders and lists, and no call has done.

    Only its first paragraph is read, as the rest may be a draft. No call forgets: the person confirms that.
    """
    if _is_changed_elsewhere(journal):
        return []
    changed = _changed(journal)
    is_done = {"setting": bool(changed.intersection(SETTING_TOOLS)), "email": "send_email" in changed}
    opening = _prose(answer).strip().partition("\n\n")[0]
    return [
        claim
        for words in (Claims.all() if len(answer) <= _SHORT else Claims.for_text(answer))
        for claim, deed in _deeds(words).items()
        if not is_done.get(claim) and _claiming_sentences(words, deed.reports, opening)
    ]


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
