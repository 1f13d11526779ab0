"""The backup file: a zip of `manifest.json`, `tables/NAME` in COPY's text form, and the data folder under `home/`.

The files that hold credentials are a second zip, encrypted, in the member `credentials`.

Every later release must read this format. A change that an earlier release would misread raises `FORMAT`.
"""

import json
import os
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Literal
from urllib.parse import unquote_to_bytes
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from pydantic import AwareDatetime, BaseModel, field_validator

from core.base import atomic
from core.base.errors import Fault
from core.db import schema

FORMAT = 1
SUFFIX = ".backup"
CREDENTIALS = "credentials"

_MANIFEST = "manifest.json"


class FileEntry(BaseModel):
    """A file, folder or link in the data folder."""

    name: str
    """Percent-encoded, as `target` is, since a file's name need not be text."""
    kind: Literal["file", "folder", "link"]
    mode: int
    target: str = ""

    @field_validator("name")
    @classmethod
    def _check_stays_inside(cls, name: str) -> str:
        if any(part in (b"", b".", b"..") or b"\0" in part for part in unquote_to_bytes(name).split(b"/")):
            raise ValueError("it leads out of the data folder")
        return name

    @property
    def path(self) -> Path:
        return Path(os.fsdecode(unquote_to_bytes(self.name)))

    @property
    def member(self) -> str:
        return f"home/{self.name}"


class Contents(BaseModel):
    """What a backup holds of the database."""

    version: int
    columns: dict[str, list[str]]
    sequences: dict[str, int]


class Manifest(BaseModel):
    bethink_backup: int
    release: str
    made_at: AwareDatetime
    database: Contents
    files: list[FileEntry]
    variables: list[str]
    """The names of the settings that came from the environment, and so are not here."""
    encrypted_files: list[FileEntry] = []
    """Those in `credentials`. Where `files` has the same name, that is a copy without its secrets."""
    missing_without_key: list[str] = []


def table_member(table: str) -> str:
    return f"tables/{table}"


def add(archive: ZipFile, member: str) -> IO[bytes]:
    return archive.open(member, "w", force_zip64=True)


def add_manifest(archive: ZipFile, manifest: Manifest) -> None:
    with add(archive, _MANIFEST) as stream:
        stream.write(manifest.model_dump_json(indent=1).encode())


@contextmanager
def writing(file: Path) -> Iterator[ZipFile]:
    with atomic.writing(file) as stream, ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=3) as archive:
        yield archive


def is_backup(file: Path) -> bool:
    try:
        with ZipFile(file) as archive:
            return _MANIFEST in archive.namelist() and b'"bethink_backup"' in archive.read(_MANIFEST)
    except (BadZipFile, OSError):
        return False


@contextmanager
def reading(file: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """Open a backup and yield it with its manifest, once every byte has been checked."""
    with ExitStack() as stack:
        try:
            stream = stack.enter_context(file.open("rb"))
        except OSError as error:
            raise Fault(f"Cannot read {file} ({error.strerror}).") from None
        begins_as_zip = False
        try:
            begins_as_zip = stream.read(2) == b"PK"
            archive = stack.enter_context(ZipFile(stream))
            manifest = _verified_manifest(file, archive)
        except (BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, TypeError, ValueError):
            if not begins_as_zip:
                raise _not_a_backup(file) from None
            raise Fault(f"{file} is damaged or cut short. Use another copy; nothing was changed.") from None
        yield archive, manifest


def _not_a_backup(file: Path) -> Fault:
    return Fault(f"{file} was not made by bethink backup. For chat history or an export, use bethink import.")


def _verified_manifest(file: Path, archive: ZipFile) -> Manifest:
    if archive.testzip():
        raise BadZipFile
    written = json.loads(archive.read(_MANIFEST)) if _MANIFEST in archive.namelist() else {}
    if "bethink_backup" not in written:
        raise _not_a_backup(file)
    if written["bethink_backup"] > FORMAT or written["database"]["version"] > schema.migrations()[-1].version:
        raise Fault(f"{file} was made by a newer Bethink. Upgrade this one first; nothing was changed.")
    manifest = Manifest.model_validate(written)
    members = [entry.member for entry in manifest.files if entry.kind == "file"]
    if manifest.encrypted_files:
        members.append(CREDENTIALS)
    if {*members, *map(table_member, manifest.database.columns)} - {*archive.namelist()}:
        raise BadZipFile
    for entries in (manifest.files, manifest.encrypted_files):
        folders = {Path(), *(entry.path for entry in entries if entry.kind == "folder")}
        if any(entry.path.parent not in folders for entry in entries):  # It would be written through a link.
            raise BadZipFile
    return manifest
