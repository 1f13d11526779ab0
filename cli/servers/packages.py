"""Installs programs from conda-forge into the cache, once."""

import asyncio
import hashlib
import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from cli.servers.locks import exclusive
from core.base.errors import Fault, first_line

SERVERS = ("postgresql 18.*", "pgvector >=0.8.1,<0.9", "valkey-server >=9,<10")


def prefix_for(cache: Path, specs: Sequence[str]) -> Path:
    return cache / f"programs-{hashlib.sha256(' '.join(specs).encode()).hexdigest()[:10]}"


def is_installed(prefix: Path) -> bool:
    return (prefix / ".complete").exists()


def install(cache: Path, specs: Sequence[str], title: str) -> Path:
    """Install the packages unless they are there, and return their prefix.

    A prefix cannot be moved, so it is built in place and marked when complete.
    """
    prefix = prefix_for(cache, specs)
    if is_installed(prefix):
        return prefix
    umask = os.umask(0o022)  # Under root, the servers run as another user, who must be able to read them.
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with exclusive(prefix.with_suffix(".lock")):
            if not is_installed(prefix):
                _build(prefix, specs, title)
    except OSError as error:
        raise Fault(f"Cannot write to {cache} ({error.strerror}). Set BETHINK_CACHE to another folder.") from None
    finally:
        os.umask(umask)
    return prefix


def _build(prefix: Path, specs: Sequence[str], title: str) -> None:
    downloads = prefix.with_suffix(".downloads")
    shutil.rmtree(prefix, ignore_errors=True)
    console = Console(stderr=True)
    console.print(
        f"Installing {title} from conda-forge into {prefix.parent}. This happens once.", soft_wrap=True, markup=False
    )
    columns = (TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=console) as progress:
        try:
            asyncio.run(_fetch(prefix, downloads, specs, progress))
        except Exception as error:  # rattler's errors share no base class.
            raise Fault(
                f"Could not install {title} ({first_line(error)}). Check the network and the disk,"
                " or use your own servers by setting DATABASE_URL and REDIS_URL."
            ) from None
    shutil.rmtree(downloads, ignore_errors=True)
    os.sync()
    (prefix / ".complete").touch()


async def _fetch(prefix: Path, downloads: Path, specs: Sequence[str], progress: Progress) -> None:
    import rattler

    task = progress.add_task("Choosing packages", total=None)
    records = await rattler.solve(
        ["conda-forge"],
        specs,
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    progress.update(task, description="Downloading", total=len(records))

    class Reporter(rattler.InstallerReporter):
        def on_transaction_operation_complete(self, operation: int) -> None:
            progress.advance(task)

    await rattler.install(records, prefix, cache_dir=downloads / "packages", reporter=Reporter())  # type: ignore[abstract]
