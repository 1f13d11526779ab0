"""Chooses what to show of a text that is too long to show whole. "…" stands wherever something is left out."""

from core.memory import passages
from core.memory.hits import Hit, Passage

_NEAR_BEST = 0.7  # the share of the best passage's score at which another is shown with it
_STRONG = 0.8  # a hit's score, beside the best of its search
_LONGEST_STEM_KEPT_WHOLE = 3


def excerpt(hit: Hit, size: int) -> str:
    """Return a hit's text on one line: whole if it fits `size`, and otherwise the passages that matched best."""
    whole = _one_line(hit.text[: passages.MOST_INDEXED])
    if len(whole) <= size and len(hit.text) <= passages.MOST_INDEXED:
        return whole
    best, *others = sorted(hit.passages or _by_words(hit, size), key=lambda passage: (-passage.score, passage.start))
    chosen = [best]
    left = size - (best.stop - best.start)
    near_best = [passage for passage in others if passage.score >= _NEAR_BEST * best.score]
    for passage in [*_following(hit, best), *near_best]:
        length = passage.stop - passage.start
        if length <= left and all(passage.stop <= each.start or each.stop <= passage.start for each in chosen):
            chosen.append(passage)
            left -= length
    return _joined(hit.text, sorted(chosen))


def _following(hit: Hit, best: Passage) -> list[Passage]:
    """Return the passage after a strong hit's best, since the answer often comes just after the words that match."""
    if hit.score < _STRONG:
        return []
    return [Passage(start, stop, 0) for start, stop in passages.split(hit.text) if start == best.stop]


def _by_words(hit: Hit, size: int) -> list[Passage]:
    """Score the passages of a text that has none stored. Longer terms count for more, as they tend to be rarer."""
    # A stem's last letter is often not the word's: "citi" for "city".
    stems = [stem[:-1] if len(stem) > _LONGEST_STEM_KEPT_WHOLE else stem for stem in hit.matched or ()]
    scored = []
    for start, stop in passages.split(hit.text, min(size, passages.PASSAGE_LENGTH)):
        text = hit.text[start:stop].lower()
        scored.append(Passage(start, stop, sum(len(stem) for stem in stems if stem in text)))
    return scored


def _joined(text: str, chosen: list[Passage]) -> str:
    """Join passages in their order. A mark touches the word at a cut, which is how a secret that is cut is known."""
    runs: list[tuple[int, int]] = []
    for start, stop, _ in chosen:
        if runs and runs[-1][1] == start:
            runs[-1] = (runs[-1][0], stop)
        else:
            runs.append((start, stop))
    return " ".join(
        f"{'…' if start > 0 else ''}{_one_line(text[start:stop])}{'…' if stop < len(text) else ''}"
        for start, stop in runs
    )


def _one_line(text: str) -> str:
    return " ".join(text.split())
