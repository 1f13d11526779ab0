"""Puts placeholders where secrets stand in a text, and the secrets back where placeholders stand. Pure."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from core.base import memo
from core.base.i18n import _
from core.people.secrets import detection

PLACEHOLDER = re.compile(r"\\?\[secret (?P<tag>[0-9a-f]{6})\\?\]")

_LETTER = rf"[^\W_{detection.JOINED}]"
_ESCAPE = re.compile(r"\\(?=[^\w\s]|_)")
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
# A PIN may happen to be this year, or a number by which a prompt names something.
_NOT_A_CODE = rf"\b\d{{4}}-\d\d-\d\d\b|\b\d\d? {_MONTH}[a-z]* \d{{4}}\b|^\[\d+\] |^id \d+, "
_LONG = 24  # Any large piece of a value this long is withheld too.
_PIECE = re.compile(r"[\w+/=.-]{12,}", re.ASCII)
_CUT = re.compile(r"(?<!\S)\S{3,64}(?=…)|(?<=…)\S{3,64}")
_LINK = re.compile(r"://|www\.|\]\(|\]:|\w\.\w+/|\]\.\w")


@dataclass(frozen=True)
class Mask:
    values: frozenset[str]
    salt: str
    """Unknown to the model, so that it cannot try every PIN against a placeholder."""

    def placeholder(self, value: str) -> str:
        return f"[secret {tag_of(value, self.salt)}]"

    def hide(self, text: str) -> str:
        """Put a placeholder for each value, however it is escaped, spaced, capitalised or cut short."""
        if not self.values:
            return text
        squeezed = _squeezed(text)
        present = [value for value in self.values if _squeezed(value) in squeezed]
        if present:
            present.sort(key=lambda value: (-len(value), value))
            either = "|".join(f"({_pattern(value)})" for value in present)
            text = re.sub(
                f"{PLACEHOLDER.pattern}|{_NOT_A_CODE}|{either}",
                lambda match: self._replacement(match, present),
                text,
                flags=re.IGNORECASE | re.MULTILINE,
            )
        if any(len(value) >= _LONG for value in self.values):
            text = _PIECE.sub(self._hide_piece, text)
        return _CUT.sub(self._hide_cut, text) if "…" in text else text

    def _replacement(self, match: re.Match[str], present: list[str]) -> str:
        value_number = (match.lastindex or 0) - PLACEHOLDER.groups  # Each value has a group, after the placeholder's.
        if value_number <= 0:
            return match[0]
        matched = present[value_number - 1]
        return self.placeholder(match[0] if match[0] in self.values else matched)

    def _hide_piece(self, match: re.Match[str]) -> str:
        piece = match[0].rstrip(".")
        whole = next((value for value in self.values if len(value) >= _LONG and piece in value), None)
        return self.placeholder(whole) if whole and not piece.isalpha() else match[0]

    def _hide_cut(self, match: re.Match[str]) -> str:
        piece = _ESCAPE.sub("", match[0]).strip("\"'`*")
        if len(piece) < 3:
            return match[0]
        whole = next((value for value in self.values if value.startswith(piece) or value.endswith(piece)), None)
        return self.placeholder(whole) if whole else match[0]


def tag_of(value: str, salt: str) -> str:
    return hashlib.sha256(f"{salt}{value}".encode(errors="replace")).hexdigest()[:6]


def values_in(texts: Iterable[str]) -> frozenset[str]:
    stating = filter(_states_secret, texts)
    return frozenset(found.value for text in stating for found in detection.find(unescaped(text)))


@memo.by_hash
def _states_secret(text: str) -> bool:
    return bool(detection.find(unescaped(text)))


def unescaped(markdown: str) -> str:
    return _ESCAPE.sub("", markdown)


def _squeezed(text: str) -> str:
    return re.sub(r"[\s\\!-]+", "", detection.lowered(text))


@lru_cache(maxsize=1024)
def _pattern(value: str) -> str:
    core = value.rstrip("!") or value  # The mark may be the sentence's, and then a repetition lacks it.
    if re.fullmatch(r"[#*]?[\d -]+[#*]?", core):
        return r"(?<!\d)" + "[ -]?".join(re.findall(r"\d", core)) + r"(?!\d)"
    body = r"\s+".join(
        "".join(letter if letter.isalnum() else rf"\\{{0,3}}{re.escape(letter)}" for letter in word)
        for word in core.split()
    )
    return rf"(?<!{_LETTER}){body}(?!{_LETTER})(?:{'!' * (len(value) - len(core))})?"


def reveal(markdown: str, values: Mapping[str, str]) -> str:
    """Return the text with each value, by its tag, in its placeholder's place.

    Outside text can steer a model into writing a link, which a chat app may fetch by itself. So beside a link, the
    values follow in paragraphs of their own.
    """
    if _LINK.search(markdown):
        tags = dict.fromkeys(match["tag"] for match in PLACEHOLDER.finditer(markdown) if match["tag"] in values)
        return "\n\n".join(
            [markdown, *(_("Secret {tag}: {value}", tag=tag, value=_as_code(values[tag])) for tag in tags)]
        )

    def shown(match: re.Match[str]) -> str:
        if (value := values.get(match["tag"])) is None:
            return match[0]
        is_in_code = markdown.count("`", 0, match.start()) % 2 == 1
        return value if is_in_code else _as_code(value)

    return PLACEHOLDER.sub(shown, markdown)


def _as_code(value: str) -> str:
    if "\n" in value:
        return f"\n```\n{value}\n```\n"
    fence = "`" * (max(map(len, re.findall("`+", value)), default=0) + 1)
    return f"{fence} {value} {fence}" if "`" in value else f"`{value}`"
