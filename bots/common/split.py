"""Cuts styled text into messages that fit. A span that is cut, such as a code block, goes on in the next."""

import unicodedata
from dataclasses import replace

from bots.common.markup import Span, Styled

_JOINERS = "\u200d\ufe0f"


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def split(styled: Styled, *, units: int, most_spans: int) -> list[Styled]:
    """Each part has at most `units` UTF-16 units and `most_spans` spans. Only white space is lost, at the cuts."""
    text, spans = styled.text, list(styled.spans)
    parts = []
    start = 0
    while start < len(text):
        spans = [span for span in spans if span.end > start]
        end = _end(text, spans, start, units, most_spans)
        first = start + len(text[start:end]) - len(text[start:end].lstrip("\n"))
        last = start + len(text[start:end].rstrip())
        if first < last:
            inside = (
                replace(span, start=max(span.start, first) - first, end=min(span.end, last) - first)
                for span in spans
                if span.start < last and span.end > first
            )
            parts.append(Styled(text[first:last], tuple(inside)))
        start = end
    return parts


def _end(text: str, spans: list[Span], start: int, units: int, most_spans: int) -> int:
    fits = text[start : start + units].encode("utf-16-le", "surrogatepass")[: units * 2]
    end = start + len(fits.decode("utf-16-le", "ignore"))
    if len(spans) > most_spans:
        end = min(end, spans[most_spans].start)
    if end >= len(text):
        return len(text)
    earliest = (start + end) // 2
    for span in spans[:most_spans]:  # A code block that can stay whole does.
        if span.style == "pre" and start < span.start < end < span.end and span.end - span.start <= units:
            return span.start
    for gap in ("\n\n", "\n", ". ", " "):
        if (found := text.rfind(gap, earliest, end)) != -1:
            return found + len(gap)
    while end > earliest and (text[end] in _JOINERS or text[end - 1] == "\u200d" or unicodedata.combining(text[end])):
        end -= 1
    return max(end, start + 1)
