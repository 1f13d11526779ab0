"""Models that are published for PyTorch, and are converted once into a form that runs without it."""

import fcntl
import re
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from core.base import atomic
from core.config.settings import Settings


def cached_at(settings: Settings, model: str) -> Path:
    return settings.cache / "models" / re.sub(r"[^\w.-]", "--", model)


def folder_of(settings: Settings, model: str) -> Path:
    return cached_at(settings, f"{model}.converted")


def build(source: str, names: Sequence[str], convert: Callable[[Path, Path], None], folder: Path) -> None:
    """Convert a model's files, from the hub or a folder, into `folder`, which is there only once it is whole.

    Of several processes one does it, and the rest wait.
    """
    folder.parent.mkdir(parents=True, exist_ok=True)
    downloads, draft, lock = (folder.with_name(f"{folder.name}.{suffix}") for suffix in ("download", "draft", "lock"))
    with lock.open("a") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        if folder.exists():
            return
        published = Path(source).expanduser()
        if not published.is_dir():
            published = _download(source, names, downloads)
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        try:
            convert(published, draft)
            for file in draft.iterdir():
                atomic.sync(file)
            draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
            shutil.rmtree(downloads, ignore_errors=True)


def _download(model: str, names: Sequence[str], folder: Path) -> Path:
    from huggingface_hub import hf_hub_download

    for name in names:
        hf_hub_download(model, name, local_dir=folder)
    return folder
