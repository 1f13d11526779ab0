"""Runs the `bethink` command in a fork of a process that has imported it, which saves two seconds a run."""

import multiprocessing
import os
import pkgutil
import subprocess
import sys
import tempfile
from pathlib import Path

import cli

_SLOW_IMPORTS = [
    *(module.name for module in pkgutil.walk_packages(cli.__path__, "cli.")),
    "bots.telegram.checks",
    "core.llm.endpoint",
]

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload([__name__, *_SLOW_IMPORTS])


def run(arguments, *, typed, cwd, environment, timeout):
    """As `subprocess.run` would, with its output as text."""
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in ("stdin", "stdout", "stderr")]
        for path, content in zip(streams, (typed, b"", b""), strict=True):
            path.write_bytes(content)
        process = _context.Process(target=_main, args=(arguments, cwd, environment, streams))
        process.start()
        process.join(timeout)
        if process.is_alive():
            process.kill()
            raise subprocess.TimeoutExpired(arguments, timeout)
        return subprocess.CompletedProcess(
            arguments, process.exitcode, *(path.read_bytes().decode() for path in streams[1:])
        )


def _main(arguments, cwd, environment, streams):
    from cli.main import main

    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    for descriptor, path in enumerate(streams):
        os.dup2(os.open(path, os.O_RDWR), descriptor)
    sys.stdin = os.fdopen(0, closefd=False)
    sys.argv = ["bethink", *map(str, arguments)]
    main()
