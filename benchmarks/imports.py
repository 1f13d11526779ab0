"""The memory and time that `bethink import` takes for outsized files."""

import json
import time
import zipfile
from contextlib import suppress

import psutil

from benchmarks.harness import Figure, fresh_install

MEGABYTE = 2**20
ROW = json.dumps({"speaker": "Ada", "text": "Hello", "at": "2026-05-08T13:56:00Z"})
CHAT = '{"type": "personal_chat", "messages": [{"id": 1, "date": "2026-05-08", "text": "Hi"}, {"id": 2, "text": "'
# Each file is an opening, a run of so many megabytes, and an ending. The last is what the answer must say.
FILES = {
    "a line of 800 MB": (f'{ROW}\n{{"text": "', "a", 800, '"}\n', "1 too large"),
    "a JSON string of 800 MB": (CHAT, "a", 800, '", "date": "2026-05-08"}]}', "1 too large"),
    "a string of 200 MB of escapes": (CHAT, "\\\\", 200, '", "date": "2026-05-08"}]}', "1 too large"),
    "a WhatsApp message of 800 MB": ("18/05/2024, 15:56 - Bo: ", "word " * 40 + "\n", 800, "", "over the limit"),
    "a conversation of 10 million lists": ('[{"mapping": [', "[],", 30, "[]]}]", "over the limit"),
    "800 MB of nesting": ('[{"mapping": ', "[", 800, "", "nested more than"),
    "800 MB of empty lines": (ROW, "\n", 800, "", "over the limit"),
    "a zip of an 800 MB line": ("", "a", 800, "", "over the limit"),
}


def _write(file, opening, run, megabytes, ending):
    file.write(opening.encode())
    block = (run * (MEGABYTE // len(run))).encode()
    for _ in range(megabytes):
        file.write(block)
    file.write(ending.encode())


def _peak_memory_and_time(process):
    """Return the process's peak memory in MB, and its seconds."""
    began, peak, watched = time.monotonic(), 0, psutil.Process(process.pid)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, watched.memory_info().rss)
        time.sleep(0.02)
    return peak // MEGABYTE, time.monotonic() - began


def measure(_data):
    with fresh_install() as program:
        program.serve("web")  # It keeps the servers up, so that their start is not timed.
        path = program.folder / "history"
        for name, (*content, expected) in {"one row": (ROW, " ", 0, "", "1 imported"), **FILES}.items():
            if "zip" in name:
                with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as packed, packed.open("a.jsonl", "w") as file:
                    _write(file, *content)
            else:
                with path.open("wb") as file:
                    _write(file, *content)
            process = program.start("import", str(path))
            megabytes, seconds = _peak_memory_and_time(process)
            assert expected in process.output(), process.output()
            yield Figure(f"{name}: peak MB", megabytes, at_most=500)
            yield Figure(f"{name}: seconds", seconds, at_most=60)
