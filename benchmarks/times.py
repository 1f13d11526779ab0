"""The time grammar, on reminders.jsonl and times.jsonl."""

from benchmarks.explained import explained, read_rows
from benchmarks.harness import Figure


def is_right(row, answer):
    is_reminder = answer["direct"] and answer["intent"] == "reminder_set"
    if row["expect"] == "none":
        return not (is_reminder or answer["fires"])
    is_asked = answer["mode"] == "clarify"
    has_subject = row["subject_has"] in (answer["subject"] or "")
    return is_reminder and has_subject and answer["fires"] == row["fires"] and is_asked == (row["expect"] == "ask")


def measure(data):
    rows = read_rows(data / "reminders.jsonl")
    right = sum(map(is_right, rows, explained(rows)))
    yield Figure(f"reminders.jsonl: right, of {len(rows)}", right, at_least=len(rows))
    rows = read_rows(data / "times.jsonl")
    answers = explained(
        [{"text": f"remind me to stretch {row['text']}", "now": row["now"], "tz": "UTC"} for row in rows]
    )
    outcomes = []
    for row, answer in zip(rows, answers, strict=True):
        size = len("2027-01-12" if row["kind"] == "date" else "2027-01-12T10:15")
        accepted = {instant[:size] for instant in row["accept"]}
        outcomes.append(answer["fires"][0][:size] in accepted if answer["fires"] else None)
    yield Figure(f"times.jsonl: % right, of {len(rows)}", 100 * outcomes.count(True) / len(rows), at_least=90)
    yield Figure("times.jsonl: % silently wrong", 100 * outcomes.count(False) / len(rows), at_most=1)
