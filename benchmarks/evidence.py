"""The share of a question's evidence that is in the prompt of a real turn, and the size of that prompt."""

import re
import statistics
from dataclasses import dataclass

from benchmarks.explained import read_rows
from benchmarks.harness import Figure, fresh_install
from benchmarks.turns import QUESTIONS
from core.memory.passages import LONG_MESSAGE

TARGETS = {"locomo": ("LoCoMo", 0.88), "beam": ("BEAM", 0.68)}
LARGEST_MEAN_PROMPT = 12_000
WORDS_THAT_MATTER = 20
PERSON = "Ada"  # BEAM's user. In LoCoMo, both speakers are other people.
ANSWER = "Hm."  # It shares nothing with a later question.


@dataclass(frozen=True)
class Shown:
    """Of one question's evidence, each as a share."""

    what_matters: float
    whole: float
    prompt_size: int


def _stems(text):
    return {word[:5] for word in re.findall(r"\w{4,}", text.lower())}


def what_matters(text, query):
    """Return what must be in the prompt: all of a short message, and of a long one the run nearest to the question.

    The labels name messages, not sentences. So the run is the first that has the most of the question's words.
    """
    words = text.split()
    if len(text) <= LONG_MESSAGE:
        return " ".join(words)
    wanted = _stems(query)
    starts = range(max(len(words) - WORDS_THAT_MATTER, 0) + 1)
    runs = (" ".join(words[start : start + WORDS_THAT_MATTER]) for start in starts)
    return max(runs, key=lambda run: len(wanted & _stems(run)))


def _requests(path, queries):
    """Import a history into an install of its own, ask each query after /new, and return the model's requests."""
    with fresh_install() as program:
        program.model.otherwise = lambda _: ANSWER
        importing = program.start("import", str(path.resolve()), "--person", PERSON)
        assert importing.wait() == 0, importing.output()
        chat = program.start("chat", "--person", PERSON)
        chat.communicate("".join(f"/new\n{query}\n" for query in queries).encode())
        assert chat.returncode == 0, chat.output()
        return {asked.question.strip(): asked for asked in reversed(program.model.requests)}


def _shown(row, texts, asked):
    prompt = " ".join(asked.text.split())
    evidence = [texts[key] for key in set(row["evidence"])]
    return Shown(
        what_matters=statistics.mean(what_matters(text, row["query"]) in prompt for text in evidence),
        whole=statistics.mean(" ".join(text.split()) in prompt for text in evidence),
        prompt_size=asked.size,
    )


def _figures(folder, name, target):
    shown, general, unasked = [], [], 0
    for path in sorted(folder.glob("*.messages.jsonl")):
        texts = {row["id"]: row["text"] for row in read_rows(path)}
        rows = read_rows(path.with_name(path.name.replace(".messages.", ".questions.")))
        rows = [row | {"query": " ".join(row["query"].split())} for row in rows if row["evidence"]]
        requests = _requests(path, [*(row["query"] for row in rows), *QUESTIONS])
        shown += [_shown(row, texts, requests[row["query"]]) for row in rows if row["query"] in requests]
        unasked += sum(row["query"] not in requests for row in rows)
        general += [requests[query].size for query in QUESTIONS]
    assert shown, f"no conversations in {folder}"
    count = len(shown) + unasked  # A question that reached no model was shown nothing.
    share = sum(each.what_matters for each in shown) / count
    yield Figure(f"{name}: evidence shown, over {count} questions", share, at_least=target)
    yield Figure(f"{name}: evidence shown whole", sum(each.whole for each in shown) / count)
    size = statistics.mean(each.prompt_size for each in shown)
    yield Figure(f"{name}: mean prompt, characters", size, at_most=LARGEST_MEAN_PROMPT)
    yield Figure(f"{name}: mean prompt of twenty general questions", statistics.mean(general), at_most=6000)


def measure(data):
    for folder, (name, target) in TARGETS.items():
        yield from _figures(data / folder, name, target)
