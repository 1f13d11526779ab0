"""A vault of 10,000 notes: indexing it, scanning it again unchanged, and how soon an edit can be found."""

import json
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks import recall_fit
from benchmarks.explained import read_rows
from benchmarks.harness import Figure
from core.features.vault import indexing, store
from tests.support.program import BETHINK, inherited

NOTES, EDITS = 10_000, 10


def _write_notes(root, data):
    """Write the notes. Each is four real chat messages, with front matter, a tag, a link and a task."""
    texts = [row["text"] for path in sorted(data.glob("locomo/*.messages.jsonl")) for row in read_rows(path)]
    rng = random.Random(0)
    for number in range(NOTES):
        (folder := root / f"Area {number % 100}").mkdir(exist_ok=True)
        lines = [f"---\ntags: [topic{number % 50}]\n---\n# Note {number}", *rng.sample(texts, 4)]
        lines.append(f"- [ ] See [[Note {rng.randrange(NOTES)}]] by 2030-{number % 12 + 1:02}-15")
        (folder / f"Note {number}.md").write_text("\n\n".join(lines))


def _seconds_until_edits_are_found(program, root):
    """Time each edit from saving until `bethink recall` has it, while the first embedding is still going on."""
    waits, pipes = [], {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [BETHINK, "recall", "--jsonl"], cwd=program.folder, env=inherited() | program.variables, **pipes
    ) as recall:

        def finds(word):
            print(json.dumps({"query": word}), file=recall.stdin, flush=True)
            return any(word in hit["text"] for hit in json.loads(recall.stdout.readline())["hits"])

        finds("warm")
        for number in range(EDITS):
            began, word = time.monotonic(), f"quokka{number}x"
            with (root / f"Area {number}" / f"Note {number}.md").open("a") as file:
                file.write(f"\n{word}\n")
            while not finds(word) and time.monotonic() - began < 60:
                time.sleep(0.1)
            waits.append(time.monotonic() - began)
    return waits


def measure(data):
    with recall_fit.running_install() as (program, runtime), tempfile.TemporaryDirectory() as folder:
        _write_notes(root := Path(folder).resolve(), data)
        began = time.monotonic()
        added = subprocess.run(
            [BETHINK, "vault", "add", folder], env=inherited() | program.variables, capture_output=True, text=True
        )
        assert f"{NOTES:,} files indexed" in added.stdout, added.stderr
        yield Figure(f"seconds for vault add of {NOTES:,} notes, by words", time.monotonic() - began)
        with runtime.database.transaction() as tx:
            [vault] = store.everything(tx)
        began = time.monotonic()
        assert indexing.scan(runtime, vault).unchanged == NOTES
        yield Figure("seconds to scan them again, unchanged", time.monotonic() - began, at_most=2)
        program.serve()
        time.sleep(5)
        waits = _seconds_until_edits_are_found(program, root)
        yield Figure("seconds until an edit is found, median", statistics.median(waits))
        yield Figure(f"worst of {EDITS}", max(waits), at_most=3)
