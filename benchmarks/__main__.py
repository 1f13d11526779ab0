"""Runs the benchmarks.

Usage: python -m benchmarks [NAME ...] [--data DIR]
"""

import argparse
import importlib
import sys
from pathlib import Path

NAMES = ("turns", "learning_cost", "latency", "crowd", "burst", "idle", "growth", "takeover", "lateness", "times")
NAMES += (
    "reminders",
    "conversations",
    "routing",
    "recall",
    "evidence",
    "xquad",
    "personal_facts",
    "recall_speed",
    "skills",
    "asking",
    "nudges",
    "vault",
    "imports",
    "attachments",
    "flood",
    "soak",
)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}; all by default")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"), help="the public data sets")
    options = parser.parse_args()
    if unknown := set(options.names) - set(NAMES):
        parser.error(f"no such benchmark: {', '.join(unknown)}")
    missed = 0
    for name in options.names or NAMES:
        print(f"\n{name}")
        for figure in importlib.import_module(f"benchmarks.{name}").measure(options.data):
            print(f"  {figure}", flush=True)
            missed += figure.is_missed
    return f"\n{missed} missed" if missed else 0


sys.exit(main())
