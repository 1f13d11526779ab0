"""Cuts styled text into messages that fit. A span that is cut, such as a code block, goes on in the next."""

import unicodedata
from dataclasses import replace

from bots.common.markup import Span, Styled

_JOINERS = "\u200d\ufe0f"


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def split(styled: Styled, *, units: int, max_spans: int) -> list[Styled]:
    """Cut text into parts of at most `units` UTF-16 units and `max_spans` spans.

    Only white space is lost, at the cuts.
    """
    text = styled.text
    spans = list(styled.spans)
    parts = []
    start = 0
    while start < len(text):
        spans = [span for span in spans if span.end > start]
        end = _find_cut(text, spans, start, units, max_spans)
        piece = text[start:end]
        first = end - len(piece.lstrip("\n"))
        last = start + len(piece.rstrip())
        if first < last:
            inside = (
                replace(span, start=max(span.start, first) - first, end=min(span.end, last) - first)
                for span in spans
                if span.start < last and span.end > first
            )
            parts.append(Styled(text[first:last], tuple(inside)))
        start = end
    return parts


def _find_cut(text: str, spans: list[Span], start: int, units: int, max_spans: int) -> int:
    """Return where the part that begins at `start` should end: at the best break that fits."""
    encoded = text[start : start + units].encode("utf-16-le", "surrogatepass")[: units * 2]
    end = start + len(encoded.decode("utf-16-le", "ignore"))
    if len(spans) > max_spans:
        end = min(end, spans[max_spans].start)
    if end >= len(text):
        return len(text)
    earliest = (start + end) // 2
    for span in spans[:max_spans]:  # A code block that can stay whole does.
        if span.style == "pre" and start < span.start < end < span.end and span.end - span.start <= units:
            return span.start
    for separator in ("\n\n", "\n", ". ", " "):
        if (found := text.rfind(separator, earliest, end)) != -1:
            return found + len(separator)
    while end > earliest and (text[end] in _JOINERS or text[end - 1] == "\u200d" or unicodedata.combining(text[end])):
        end -= 1
    return max(end, start + 1)
