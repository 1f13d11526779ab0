"""Rows through the real `bethink explain --jsonl`."""

import json

from benchmarks.harness import fresh_install


def read_rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def explained(rows, **settings):
    with fresh_install() as program:
        done = program.run("explain", "--jsonl", typed="\n".join(map(json.dumps, rows)), **settings)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]
