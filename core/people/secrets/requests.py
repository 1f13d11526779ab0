"""Reads a request to be shown a secret, and tells which statements answer it. Pure."""

import re
from dataclasses import dataclass

from core.base.text import ends_as_question
from core.language.secrets import Kind
from core.people.secrets import detection, words

_LONGEST = 120
_STEM = 5  # Letters that the forms of a word have in common.
_WORD = re.compile(r"[^\s.,;:!?¿¡\"“”«»()=，。？！：、؟،।—–]+")
_JOINED_FILLER = re.compile(f"{words.JOINED_ASKING}|{words.JOINED_GRAMMAR}")
_SCRIPT_CHANGE = re.compile(f"[{detection.JOINED}]+")
_FILLER = words.GRAMMAR | words.ASKING | words.COURTESIES
_DEFINITION = re.compile("(什么|什麼)是")
_GENERIC = re.compile(r"pass ?words?|passwort|kennwort|wachtwoord|code|c[oó]digo|codice|kodu?|код|number|[sş]ifre\w*")
_SAME_THING: dict[Kind, Kind] = {"code": "password", "phrase": "password"}


@dataclass(frozen=True)
class Subject:
    """Which secret is meant."""

    kind: Kind
    name: frozenset[str]
    """The words of its label, such as "door" and "PIN"."""
    purpose: frozenset[str]
    """The other words that tell it from others, such as "wifi"."""

    def is_answered_by(self, stated: "Subject") -> bool:
        if _SAME_THING.get(self.kind, self.kind) != _SAME_THING.get(stated.kind, stated.kind):
            return False
        told = stated.name | stated.purpose
        # A bare "password" is another word in each language, but a PIN is not a door code.
        wanted = self.purpose if self.kind == "password" else self.purpose | self.name
        if not self.purpose and self.kind != stated.kind:
            return False
        return all(any(_is_same(word, other) for other in told) for word in wanted)


def read(text: str) -> Subject | None:
    """Return the secret that a message asks for, if it does nothing else."""
    if len(text) > _LONGEST:
        return None
    named = detection.labels(text)
    if len(named) != 1 or detection.holds_secret(text):
        return None
    lowered = detection.lowered(text).replace("’", "'")
    said = _WORD.findall(lowered)
    has_asking_word = bool(words.ASKING & {*said[:4], *said[-2:]} or re.search(words.JOINED_ASKING, lowered))
    is_question = ends_as_question(text)
    is_yes_or_no = said[0] in ("is", "ist", "are", "does", "did", "has")
    # "A" is Portuguese for "the".
    about = words.ABOUT - {"a"} if "senha" in said or said[0] in ("qual", "me", "diga", "mostre") else words.ABOUT
    is_plea = said[-1] in ("please", "pls", "bitte", "пожалуйста") and not words.COPULAS & set(said)
    if _DEFINITION.match(lowered):
        return None
    if not (has_asking_word or is_question or is_plea) or is_yes_or_no or about & set(said):
        return None
    if words.CHANGE_VERBS & set(said) or (not is_question and {"forgot", "remember", "know", "need"} & set(said)):
        return None
    return subject_of(text, named[0].kind)


def subject_of(text: str, kind: Kind) -> Subject:
    named = detection.labels(text)
    if not named:
        return Subject(kind, frozenset(), _distinctive_words(text))
    label = named[0]
    name = _distinctive_words(_GENERIC.sub(" ", detection.lowered(text[label.start : label.end])))
    purpose = _distinctive_words(f"{text[: label.start]} {text[label.end :]}")
    if kind == "password" and _GENERIC.search(detection.lowered(text[label.start : label.end])):
        return Subject(kind, frozenset(), purpose | name)  # As in "Routerpasswort".
    return Subject(kind, name, purpose)


def _distinctive_words(text: str) -> frozenset[str]:
    plain = re.sub(r"wi-fi|wlan|вай-?фа[йяюе]|无线网络?", "wifi", detection.lowered(text).replace("’", "'"))
    plain = _SCRIPT_CHANGE.sub(r" \g<0> ", _JOINED_FILLER.sub(" ", plain))
    found = (word for word in _WORD.findall(plain) if word not in _FILLER)
    return frozenset(re.sub(r"^[ld]'|'s$", "", word).strip("-/") for word in found) - {""}


def _is_same(one: str, other: str) -> bool:
    if _SCRIPT_CHANGE.match(one):
        return one in other
    return one == other or (min(len(one), len(other)) >= _STEM and one[:_STEM] == other[:_STEM])
