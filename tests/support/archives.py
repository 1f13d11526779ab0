"""Importing and exporting in this process, with only a database."""

import json
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import psycopg

from cli.importing import summary
from core.base.events import Sender
from core.chat import chats
from core.db.database import Database
from core.features.personal_data.export import export
from core.features.personal_data.importers.left_out import Reason
from core.features.personal_data.importing import import_history
from core.features.registry import FEATURES
from core.memory import tombstones
from core.people import accounts
from tests.support.paths import DATA

BERLIN = ZoneInfo("Europe/Berlin")
CASES = DATA / "cases"
NOW = datetime(2027, 1, 12, tzinfo=UTC)


def row(text, speaker="Ada", at="2026-05-08T13:56:00Z", id="m1"):
    return {"id": id, "speaker": speaker, "text": text, "at": at}


def jsonl(*rows):
    return "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in rows)


def counts(imported, already_there=0, forgotten=0, of="Messages", **left_out):
    """`left_out` has a count for each reason, in lower case."""
    line = f"{of}: {imported:,} imported, {already_there:,} already there, {forgotten:,} forgotten."
    reasons = "; ".join(f"{count} {Reason[name.upper()].value}" for name, count in left_out.items())
    return f"{line} {sum(left_out.values())} left out: {reasons}." if left_out else line


class Archive:
    def __init__(self, url, database, folder):
        self.url, self.database, self.folder = url, database, folder

    def account(self, tx, name="Ada"):
        person = Sender(name.casefold(), name)
        return accounts.find(tx, "terminal", person.address) or accounts.ensure(tx, "terminal", person, "local")

    def write(self, content, name="history"):
        content = json.dumps(content, indent=1) if isinstance(content, dict | list) else content
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def imports(self, content, person="Ada", **options):
        path = content if hasattr(content, "exists") else self.write(content)
        with self.database.transaction() as tx:
            return summary(import_history(tx, self.account(tx, person), path, BERLIN, NOW, **options))

    def exports(self, person="Ada"):
        with self.database.transaction() as tx:
            return export(tx, FEATURES, chats.private_audience(tx, self.account(tx, person).id), BERLIN)

    def forgets(self, *texts):
        with self.database.transaction() as tx:
            tombstones.add(tx, self.account(tx).scope_id, texts)

    def rows(self, sql):
        with psycopg.connect(self.url) as connection:
            return connection.execute(sql).fetchall()

    def said(self, columns="speaker, origin, text"):
        return self.rows(f"SELECT {columns} FROM messages ORDER BY id")


@contextmanager
def opened(cluster, settings, folder):
    url = cluster.new_database()
    with closing(Database(url, settings.database)) as database:
        yield Archive(url, database, folder)
