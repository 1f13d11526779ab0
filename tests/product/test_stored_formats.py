"""Names in Python that are also stored data, and so cannot change."""

from dataclasses import dataclass
from typing import Literal

import pytest
from pydantic import TypeAdapter

from tests.support import stored_formats


def test_all_that_was_ever_stored_can_still_be_read():
    assert stored_formats.breaking_changes(stored_formats.pinned(), stored_formats.current()) == []


def test_all_that_is_stored_now_is_pinned():
    assert stored_formats.current() - stored_formats.pinned() == set(), "Run: python -m tests.support.stored_formats"


def test_every_json_column_has_its_shape_listed(archive):
    columns = archive.rows(
        "SELECT table_name || '.' || column_name FROM information_schema.columns"
        " WHERE table_schema = 'public' AND data_type IN ('json', 'jsonb')"
    )
    assert {name for (name,) in columns} == stored_formats.COLUMNS.keys()


@dataclass
class Stored:
    ending: Literal["done", "failed"]
    is_tainted: bool = False


@dataclass
class Renamed:
    ending: Literal["done", "failed"]
    untrusted: bool = False


@dataclass
class Narrowed:
    ending: Literal["done"]
    is_tainted: bool = False


@dataclass(kw_only=True)
class WithRequiredField(Stored):
    seconds: float


@dataclass
class WithOptionalField(Stored):
    seconds: float = 0


@pytest.mark.parametrize(
    ("changed", "breaks"),
    [
        (Renamed, ["result.is_tainted: boolean"]),
        (Narrowed, ["result.ending: 'failed'"]),
        (WithRequiredField, ["result.seconds is required"]),
        (WithOptionalField, []),
    ],
)
def test_which_changes_count_as_breaking(changed, breaks):
    before, after = (
        set(stored_formats.facts_of("result", TypeAdapter(shape).json_schema(), {})) for shape in (Stored, changed)
    )
    assert stored_formats.breaking_changes(before, after) == breaks
