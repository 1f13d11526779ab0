"""Thousands of messages and reminders, while everything that can fail does. docs/develop/faults.md has the method."""

import json
import os
import shutil
import statistics
import tempfile
from pathlib import Path

from benchmarks.harness import Figure
from benchmarks.soak.run import play
from benchmarks.soak.script import Size, write_script

FULL = Size(messages=5000, reminders=1000, people=100, seconds=600, rounds=4, outage=10, pause=12, longest_delay=120)


def measure(_):
    seed, folder = int(os.environ.get("SOAK_SEED", "1")), Path(tempfile.mkdtemp(prefix="soak-")).resolve()
    outcome = play(write_script(FULL, seed), seed, folder)
    yield from _figures(outcome)
    if problems := outcome.problems:
        screens = {chat.name: [shown.text for shown in screen] for chat, screen in outcome.record.screens.items()}
        (folder / "screens.json").write_text(json.dumps(screens, indent=1))
        print(*problems, f"The logs and the screens are in {folder}", sep="\n")
    else:
        shutil.rmtree(folder)


def _figures(outcome):
    verdict = outcome.verdict
    yield Figure("messages answered", len(verdict.waits))
    yield Figure("reminders rung", len(verdict.lateness))
    yield Figure("faults", len(outcome.record.faults))
    yield Figure("requests that got a bad answer", sum(outcome.injected.values()))
    yield Figure("seconds", outcome.seconds)
    yield Figure("lost", len(verdict.lost), at_most=0)
    yield Figure("out of order", len(verdict.out_of_order), at_most=0)
    yield Figure("effects that happened twice", len(verdict.twice), at_most=0)
    yield Figure("reminders that rang early", len(verdict.early), at_most=0)
    yield Figure("texts outside their audience", len(verdict.leaked), at_most=0)
    yield Figure("secrets recalled within their audience", verdict.secrets_recalled, at_least=1)
    yield Figure("repeats that are not allowed", len(verdict.forbidden_repeats), at_most=0)
    yield Figure("repeats on Telegram after a crash", len(verdict.repeats_by_crash))
    yield Figure("repeats on Telegram of a send that it did not answer", len(verdict.repeats_unanswered))
    yield Figure("messages that Slack delivered after a later one", len(verdict.delivered_late))
    yield Figure("previews left behind", len(verdict.stray_previews))
    yield Figure("processes that ended unasked, or badly after SIGTERM", len(outcome.unclean_exits), at_most=0)
    for name, seconds in (("wait for an answer", verdict.waits), ("lateness of a reminder", verdict.lateness)):
        yield Figure(f"{name}, median s", statistics.median(seconds))
        yield Figure(f"{name}, p99 s", statistics.quantiles(seconds, n=100)[-1])
        yield Figure(f"{name}, worst s", max(seconds))
