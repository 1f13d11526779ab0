"""A vault of Ada's, and an editor."""

import pytest

from cli import vault as command
from tests.support.account_steps import make_owner
from tests.support.waiting import eventually


class Folder:
    def __init__(self, world, root):
        self.world, self.root = world, root

    def write(self, path, text):
        (file := self.root / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text if isinstance(text, bytes) else text.encode())

    def read(self, page):
        file = self.root / "Agenda" / f"{page}.md"
        return file.read_text() if file.exists() else ""

    def append(self, page, text):
        with (self.root / "Agenda" / f"{page}.md").open("a") as file:
            file.write(text)

    def edit(self, page, old, new):
        self.write(f"Agenda/{page}.md", self.shows(page, old).replace(old, new, 1))

    def shows(self, page, text):
        return eventually(lambda: text in (now := self.read(page)) and now)

    def attach(self):
        return command.add(self.world.runtime, self.root, None)

    def holds(self, words):
        return [
            path for (path,) in self.world.rows("SELECT title FROM memories WHERE file_id > 0 AND text ~ %s", words)
        ]


@pytest.fixture
def folder(stopped, tmp_path_factory):
    """Not yet attached. Ada owns the install, so the terminal's owner is her."""
    stopped.start(BETHINK_VAULT__SETTLED=0.2, BETHINK_VAULT__SETTLED_LAST=1.5)
    make_owner(stopped, stopped.ada)
    return Folder(stopped, tmp_path_factory.mktemp("vault"))
