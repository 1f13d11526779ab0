"""`python -m tests.support.release_backup` writes the backup in tests/data that every later release must open."""

import json
import tempfile
from contextlib import ExitStack, closing
from importlib.metadata import version
from pathlib import Path
from zipfile import ZipFile

from cli import config, importing
from cli.backups import making
from cli.chat import local_person
from cli.servers.embedded import servers
from tests.standins.mail import MailServer
from tests.standins.model import call
from tests.support.databases import Cluster
from tests.support.external_tools import email
from tests.support.local_tools import put_secrets, put_tool
from tests.support.memory_steps import forgets, pass_time
from tests.support.paths import DATA
from tests.support.program import inherited
from tests.support.sample_data import furnish
from tests.support.waiting import eventually
from tests.support.web_clients import Site
from tests.support.world import FAMILY, World

FILE = DATA / f"release-{version('bethink')}.backup"


def live(site, folder):
    world = site.world
    ada, bo = world.ada, world.bo
    furnish(site, ada, "zanzibar")
    site.browser(ada)
    world.runtime.configuration.store({"openai_api_key": "not-a-real-key"})
    (history := folder / "history.jsonl").write_text(
        json.dumps({"id": "m1", "speaker": "Zoë", "text": "Мы едем в 東京\t\\N\n🐝", "at": "2026-05-08T13:56:00Z"})
    )
    importing.run(world.runtime.settings, history, local_person("Cy"))
    bo.asks("My locker code is in the drawer")
    forgets(bo, "/forget locker")
    for user in (ada, bo):
        user.in_group(FAMILY).mentions(f"add figs for {user.name} to the picnic list")
    world.settle()
    for text in ("remind me every day at 8 to water the ferns", "/brief 07:30", "/focus taxes", "/invite"):
        ada.says(text), world.settle()
    ada.says(location={"latitude": 52.52, "longitude": 13.4}), world.settle()
    ada.sends_file("rent.txt", b"The rent is 950", "text/plain"), world.settle()
    world.model.will(call("list", action="show"), "There.")
    bo.says("Quasars"), world.settle()
    bo.says("No, I meant pulsars"), world.settle()
    bo.says("/forget pulsars"), world.settle()
    eventually(lambda: world.count("local_tools"))
    site.anonymous.post("/webhooks/tools/tally", headers={"Authorization": "Bearer not-a-real-secret"}, content="1")
    pass_time(world, minutes=61)
    for text in ("remind me in 30 minutes to stretch", "remind me to oil the gate"):
        bo.says(text), world.settle()
    world.model.will(email())
    ada.says("email Bo about dinner"), world.settle()
    world.start(["gateway"])
    bo.says("Name a river")
    eventually(lambda: world.count("inbox WHERE NOT finished"))
    world.stop()


def main():
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        host = config.load(inherited() | {"BETHINK_HOME": str(folder / "cluster")})
        cluster = Cluster(stack.enter_context(servers(host)))
        (home := folder / "home").mkdir()
        world = stack.enter_context(closing(World(home, cluster.new_database(), cluster.redis_url)))
        mail = stack.enter_context(closing(MailServer()))
        (home / "secret.key").write_text("not a real key\n")
        (home / "mcp.json").write_text('{"mcpServers": {}}\n')
        config.save(home, {"email_from": "ada@example.org", "smtp_url": "smtp://127.0.0.1:9"})
        put_tool(home, "tally", "open('/state/tally', 'a').write('x')", schedule="every hour", webhook="token")
        put_secrets(home, tally={"webhook": "not-a-real-secret"})
        live(Site(world, stack).start(BETHINK_SMTP_URL=mail.url), folder)
        world.rows("UPDATE vaults SET path = '/nonexistent/vault-' || id RETURNING id")
        _, manifest = making.back_up(config.load(world.variables), FILE, world.clock)
    with ZipFile(FILE) as archive:
        everything = b"".join(map(archive.read, archive.namelist()))
        empty = [table for table in manifest.database.columns if not archive.getinfo(f"tables/{table}").file_size]
    for path in (folder, FILE.parents[2], Path.home(), host.cache):
        assert bytes(path) not in everything, f"{FILE} names {path}"
    print(f"Wrote {FILE}. Of {len(manifest.database.columns)} tables, these are empty: {', '.join(empty)}")


if __name__ == "__main__":
    main()
