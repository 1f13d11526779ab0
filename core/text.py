"""Making text safe to store and to show."""

import re

_MARKUP = re.compile(r"[\\`*\[\]<>~|&]|(?<![^\W_])_|_(?![^\W_])")
_BLOCK_MARK = re.compile(r"^([ \t]*\d*)([#+=-]|(?<=\d)[.)](?=\s|$))", re.MULTILINE)


def storable(text: str) -> str:
    """Without the NULs and lone surrogates that PostgreSQL refuses."""
    return text.replace("\0", "").encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def literal(text: str) -> str:
    """Markdown that shows `text` exactly as it was written."""
    return _BLOCK_MARK.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
