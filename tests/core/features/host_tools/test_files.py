import errno
import os
import zipfile
from pathlib import Path

import pytest

from core.agent.request import Refused
from core.agent.tools import Unavailable
from core.base import atomic
from tests.support.tool_caller import Caller, problems_of


@pytest.fixture
def docs(tmp_path):
    for name in ("docs/a.txt", "docs/b.pdf", "docs/tax/c.PDF", "docs/.key", "docs/apps/home/db", "docs2/secret.pdf"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name)
    (tmp_path / "docs/tax/out").symlink_to(tmp_path / "docs2")
    return tmp_path / "docs"


@pytest.fixture
def call(docs):
    return Caller(docs / "apps/home", folders=docs)


@pytest.fixture
def two_disks(monkeypatch):
    """Only a draft, which is made beside its target, can be renamed."""
    rename = Path.rename

    def across(source, target):
        if source.name != "draft":
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", across)


def everything(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def names(listing):
    return {row.partition(" (")[0] for row in listing.splitlines()[1:]}


def test_a_list_shows_what_may_be_used(call):
    assert names(call("files", action="list")) == {"a.txt", "b.pdf", "tax/", "apps/"}
    assert names(call("files", action="list", paths=["docs/tax"])) == {"c.PDF", "out"}
    assert names(call("files", action="list", pattern="*.pdf")) == {"b.pdf", "tax/c.PDF"}
    assert names(call("files", action="list", paths=["apps"], pattern="*")) == set()


def test_a_long_list_gives_the_newest_and_says_so(call, docs):
    for number in range(100):
        (docs / f"{number}.log").touch()
        os.utime(docs / f"{number}.log", (number, number))
    heading, first, *_ = call("files", action="list", pattern=".log").splitlines()
    assert heading.endswith("100 items, of which these are the newest 80")
    assert first == "99.log (0 bytes, 1970-01-01 01:01)"


def test_files_are_renamed_moved_and_copied(call, docs):
    assert call("files", action="move", paths=["a.txt"], to="z.txt") == f"Moved {docs}/a.txt to {docs}/z.txt."
    call("files", action="move", paths=["z.txt", str(docs / "b.pdf")], to="old/2030")
    (docs / "tax/c.PDF").chmod(0o600)
    os.utime(docs / "tax/c.PDF", (5, 5))
    assert call("files", action="copy", paths=["tax"], to="old").endswith("left out: 1.")
    found = {str(path.relative_to(docs)) for path in (docs / "old").rglob("*")}
    assert found == {"old/2030", "old/2030/z.txt", "old/2030/b.pdf", "old/tax", "old/tax/c.PDF"}
    assert (docs / "old/2030/z.txt").read_text() == "docs/a.txt"
    about = (docs / "old/tax/c.PDF").stat()
    assert (about.st_mode & 0o777, about.st_mtime) == (0o600, 5)
    assert (docs / "tax/c.PDF").exists()
    assert not (docs / "b.pdf").exists()


def test_an_archive_follows_no_link_and_keeps_the_originals(call, docs):
    os.mkfifo(docs / "tax/pipe")
    os.utime(docs / "a.txt", (5, 5))
    assert call("files", action="archive", paths=["tax", "a.txt"], to="2030.1").endswith("left out: 2.")
    with zipfile.ZipFile(docs / "2030.1.zip") as bundle:
        assert bundle.namelist() == ["tax/", "tax/c.PDF", "a.txt"]
        assert bundle.read("a.txt") == (docs / "a.txt").read_bytes()


@pytest.mark.parametrize("action", ["move", "copy", "archive"])
@pytest.mark.parametrize(
    ("paths", "to", "reason"),
    [
        (["../docs2/secret.pdf"], "new", "outside"),
        (["tax/out/secret.pdf"], "new", "outside"),
        (["a.txt"], "tax/out/new", "outside"),
        (["a.txt"], "missing/../../new", "outside"),
        (["a.txt"], "dangling.zip", "outside"),
        (["a.txt"], "loop/../tax/out/new", "outside|nowhere"),
        (["apps/home/db"], "new", "own data"),
        (["apps"], "new", "own data"),
        (["a.txt"], "apps/home/tools/", "own data"),
        (["a.txt"], ".ssh/new", "hidden"),
        (["a.txt"], "taken.zip", "exists already"),
        (["a.txt"], "b.pdf/new", "is a file"),
        (["tax"], "tax/new", "inside itself"),
        (["tax", "tax/c.PDF"], "new", "inside another"),
        (["a.txt", "missing"], "new", "does not exist"),
        (["alias"], "new", "is a link"),
    ],
)
def test_a_refused_request_changes_nothing(call, docs, action, paths, to, reason):
    (docs / "taken.zip").write_text("mine")
    for name, target in (("dangling.zip", docs.parent / "new.zip"), ("loop", "loop"), ("alias", "a.txt")):
        (docs / name).symlink_to(target)
    before = everything(docs.parent)
    with pytest.raises(Refused, match=reason):
        call("files", action=action, paths=paths, to=to)
    assert everything(docs.parent) == before


def test_several_folders_go_by_name_and_stay_where_they_are(call, docs):
    call.variables["folders"] = f"{docs}, {docs}2"
    call("files", action="move", paths=["docs/a.txt"], to="docs2")
    assert (docs.parent / "docs2/a.txt").exists()
    with pytest.raises(Refused, match="must stay"):
        call("files", action="move", paths=["docs2"], to="docs")
    with pytest.raises(Refused, match="Start"):
        call("files", action="list", paths=["tax"])


def test_a_file_that_appears_meanwhile_is_not_overwritten(call, docs, monkeypatch):
    monkeypatch.setattr(atomic, "flush", lambda file: (docs / "new").write_text("theirs"))
    with pytest.raises(Unavailable, match="file exists"):
        call("files", action="copy", paths=["a.txt"], to="new")
    assert (docs / "new").read_text() == "theirs"


def test_a_move_to_another_disk_keeps_what_changed_meanwhile(call, docs, two_disks, monkeypatch):
    call("files", action="move", paths=["tax"], to="new")
    assert (docs / "new/out").is_symlink()
    assert not (docs / "tax").exists()
    monkeypatch.setattr(atomic, "flush", lambda file: (docs / "new/c.PDF").write_text("edited"))
    assert "still there" in call("files", action="move", paths=["new"], to="newer")
    assert (docs / "new/c.PDF").read_text() == "edited"
    assert (docs / "newer/c.PDF").read_text() == "docs/tax/c.PDF"


def test_a_full_disk_leaves_no_half_and_is_reported_truly(call, docs, two_disks, monkeypatch):
    def settle(file):
        if file.tell() > len("docs/a.txt"):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(atomic, "flush", settle)
    before = everything(docs)
    for action in ("move", "copy", "archive"):
        with pytest.raises(Unavailable, match="Nothing was changed: no space"):
            call("files", action=action, paths=["tax"], to="new/deep/")
    assert everything(docs) == before
    said = call("files", action="move", paths=["a.txt", "tax"], to="new")
    assert said.startswith("Only partly done: no space left on device. Not moved: tax.\nMoved")
    assert [path.name for path in (docs / "new").iterdir()] == ["a.txt"]


def test_the_check_names_a_folder_that_cannot_be_used(call, docs):
    assert problems_of(call.settings)["files"] is None
    for folder, problem in (("missing", "not a folder"), ("apps/home", "own data")):
        call.variables["folders"] = docs / folder
        assert problem in problems_of(call.settings)["files"]
