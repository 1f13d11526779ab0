"""Whether a personal fact that is asked about in other words reaches the model, and what an unrelated question brings.

personal_facts.jsonl is model-written and model-labelled.
"""

import json
import statistics
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.explained import read_rows
from benchmarks.harness import Figure, fresh_install

ROWS = read_rows(Path(__file__).with_suffix(".jsonl"))
LANGUAGES = list(ROWS[0]["text"])
ANSWER = "Hm."  # It shares nothing with a later question.


def _history(language):
    """Return the facts between the distractors, days apart, so that none is brought as another's neighbour."""
    facts, distractors = ([row for row in ROWS if row["kind"] == kind] for kind in ("fact", "distractor"))
    texts = [row["text"][language] for pair in zip(facts, distractors, strict=True) for row in pair]
    times = (datetime(2025, 1, 1, tzinfo=UTC) + timedelta(days=3 * number) for number in range(len(texts)))
    return [
        {"id": f"{at:%F}", "speaker": "Ada", "text": text, "at": at.isoformat()}
        for text, at in zip(texts, times, strict=True)
    ]


def _shown(asked_in, stored_in):
    """Return each row that has a question, with the stored texts that its turn showed the model."""
    history = _history(stored_in)
    rows = [row for row in ROWS if "question" in row]
    with fresh_install() as program:
        program.model.otherwise = lambda _: ANSWER
        (path := program.folder / "history.jsonl").write_text("\n".join(map(json.dumps, history)))
        program.run("import", str(path), "--person", "Ada").check_returncode()
        chat = program.start("chat", "--person", "Ada")
        chat.communicate("".join(f"/new\n{row['question'][asked_in]}\n" for row in rows).encode())
        assert chat.returncode == 0, chat.output()
        prompts = {asked.question.strip(): asked.text for asked in reversed(program.model.requests)}
    return [
        (row, [each["text"] for each in history if each["text"] in prompts.get(row["question"][asked_in], "")])
        for row in rows
    ]


def figures(asked_in, stored_in):
    name = asked_in if asked_in == stored_in else f"asked in {asked_in}, stored in {stored_in}"
    shown = _shown(asked_in, stored_in)
    reached = [row["text"][stored_in] in texts for row, texts in shown if row["kind"] == "fact"]
    others = [len(set(texts) - {row["text"][stored_in]}) for row, texts in shown if row["kind"] == "fact"]
    unrelated = [len(texts) for row, texts in shown if row["kind"] == "unrelated"]
    yield Figure(f"{name}: facts that reach the model, of {len(reached)}", sum(reached))
    yield Figure(f"{name}: other messages shown with one, mean", float(statistics.mean(others)))
    yield Figure(f"{name}: messages shown for {len(unrelated)} unrelated questions", sum(unrelated))


def measure(_):
    for language in LANGUAGES:
        yield from figures(language, language)
    for language in ("de", "zh"):
        yield from figures("en", language)
        yield from figures(language, "en")
