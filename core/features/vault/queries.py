"""Questions that the index answers by itself: which files there are, by name, tag, link or date."""

import re
from dataclasses import dataclass
from datetime import datetime

from core.base.audience import Audience
from core.db.database import Tx
from core.features.vault import notes
from core.features.vault.dates import begins_with_time
from core.memory.matching_sql import ALL_WORDS, STORED_FORMS

_FILES = "vault_files f JOIN vaults v ON v.id = f.vault_id WHERE v.scope_id = ANY(%(scopes)s)"
_FILES += " AND v.id = coalesce(%(vault_id)s, v.id)"
_COLUMNS = "f.id, f.vault_id, f.path, f.title, f.tags, f.links, f.problem, f.modified_at, count(*) OVER () AS among"
_STEM = r"lower(normalize(regexp_replace(f.path, '^.*/|\.[^.]*$', '', 'g')))"
ENDINGS = {"note": r"\.(md|markdown)$", "pdf": r"\.pdf$", "text file": r"\.te?xt$", "file": ""}


@dataclass(frozen=True)
class FileRow:
    id: int
    vault_id: int
    path: str
    title: str
    tags: list[str]
    links: list[str]
    problem: str
    modified_at: datetime
    among: int
    """How many were found, beyond those that are returned."""


@dataclass(frozen=True)
class TaskRow(notes.NoteTask):
    path: str

    @property
    def text_with_time(self) -> str:
        return f"{self.time:%H:%M} {self.text}" if self.time and not begins_with_time(self.text) else self.text


@dataclass(frozen=True)
class Tag:
    name: str
    notes: int


@dataclass(frozen=True)
class VaultQueries:
    tx: Tx
    audience: Audience
    vault_id: int | None = None
    """Only this one of those that the audience can read."""

    @property
    def _within(self) -> dict[str, object]:
        return {"scopes": list(self.audience.readable), "vault_id": self.vault_id}

    def _files(self, condition: str, most: int, order: str = "", **params: object) -> list[FileRow]:
        sql = f"SELECT {_COLUMNS} FROM {_FILES} AND {condition} ORDER BY {order} modified_at DESC, f.id LIMIT %(most)s"
        return self.tx.all(FileRow, sql, **self._within, most=most, **params)

    def find(
        self, most: int, *, kind: str = "file", tag: str = "", words: str = "", within: bool = False, folder: str = ""
    ) -> list[FileRow]:
        """Find files.

        Those named for all of the words come first. With `within`, a passage that has them all counts too.
        """
        having = f"terms @@ {ALL_WORDS} OR stems IS NOT NULL AND {STORED_FORMS} @@ {ALL_WORDS}"
        passages = f"SELECT file_id FROM memories WHERE scope_id = ANY(%(scopes)s) AND kind = 'document' AND ({having})"
        inside = f"OR f.id IN ({passages})" if within else ""
        condition = f"""
            f.path ~* %(ending)s AND (%(words)s = '' OR names @@ {ALL_WORDS} {inside})
            AND (%(tag)s = '' OR EXISTS (SELECT FROM unnest(tags) tag WHERE starts_with(tag || '/', %(tag)s || '/')))
            AND (%(folder)s = '' OR strpos('/' || lower(normalize(f.path)), '/' || lower(%(folder)s) || '/') > 0)
        """
        order = f"names @@ {ALL_WORDS} DESC,"
        # A file's name is split at every mark, so "tax_2026" must be too. Its text is not.
        tag = tag.strip("#/").casefold()
        words = words.replace("_", " ") if within else re.sub(r"[\W_]+", " ", words)
        return self._files(condition, most, order, ending=ENDINGS[kind], tag=tag, words=words, folder=folder.strip("/"))

    def is_remembered(self, words: str) -> bool:
        """Return whether something that they have told Bethink has all of the words."""
        sql = f"""
            SELECT FROM memories WHERE scope_id = ANY(%(scopes)s) AND kind IN ('fact', 'note', 'moment')
            AND valid_to IS NULL AND coalesce({STORED_FORMS} @@ {ALL_WORDS}, true) LIMIT 1
        """
        return bool(self.tx.run(sql, scopes=list(self.audience.readable), words=words))

    def at(self, path: str) -> FileRow | None:
        """Return a file by its path, or as a wiki link would name it."""
        condition = "lower(normalize(%(path)s)) IN (lower(normalize(f.path)), " + _STEM + ", lower(f.title))"
        return next(iter(self._files(condition, 1, "f.path = %(path)s DESC,", path=path.strip("[] "))), None)

    def linking_to(self, file: FileRow, most: int) -> list[FileRow]:
        name = file.path.rpartition("/")[2].removesuffix(".md").casefold()
        return self._files("%(name)s = ANY(links) AND f.vault_id = %(id)s", most, name=name, id=file.vault_id)

    def tags(self) -> list[Tag]:
        sql = f"SELECT name, count(*) AS notes FROM (SELECT unnest(tags) AS name FROM {_FILES}) used GROUP BY name"
        return self.tx.all(Tag, f"{sql} ORDER BY notes DESC, name", **self._within)

    def entries(self, condition: str, order: str, most: int, **params: object) -> list[TaskRow]:
        return self.tx.all(
            TaskRow,
            f"""
            SELECT f.path, e.text, e.day, e.time, e.is_task, e.priority FROM vault_entries e, {_FILES}
            AND f.id = e.file_id AND ({condition}) ORDER BY {order}, f.path, e.text LIMIT %(most)s
            """,
            **self._within,
            most=most,
            **params,
        )
