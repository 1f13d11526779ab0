"""A file is written whole or not at all."""

import os
import stat

import pytest

from core.base import atomic


@pytest.fixture(params=["nameless drafts", "named drafts"])
def file(request, tmp_path, monkeypatch):
    if request.param == "named drafts":
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    return tmp_path / "file"


def test_a_replaced_file_is_private(file):
    file.write_text("old")
    file.chmod(0o644)
    atomic.write_text(file, "café")
    assert (file.read_bytes(), stat.S_IMODE(file.stat().st_mode)) == ("café".encode(), 0o600)
    assert list(file.parent.iterdir()) == [file]


def test_without_replacing_the_first_writer_wins(file):
    with atomic.writing(file, replace=False) as slower:
        slower.write(b"second")
        atomic.write_text(file, "first", replace=False)
    assert file.read_text() == "first"
    assert list(file.parent.iterdir()) == [file]


def test_a_failed_write_leaves_the_old_file(file):
    file.write_text("old")
    with pytest.raises(UnicodeEncodeError):
        atomic.write_text(file, "\ud800")
    assert file.read_text() == "old"
    assert list(file.parent.iterdir()) == [file]
