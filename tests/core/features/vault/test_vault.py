"""A vault's index, and what is asked of it."""

import errno
import os
import shutil
from datetime import date, time

import pytest

from cli import schedule
from core.features.vault import folder as disk
from core.features.vault import notes
from tests.standins.model import call
from tests.support import samples
from tests.support.account_steps import shown_for
from tests.support.external_tools import result_of
from tests.support.memory_steps import forgets
from tests.support.waiting import eventually

BOILER = (
    "---\ntags: [home/heating, manual]\naliases: [Furnace]\n---\n# Boiler\nThe reset code is 8841. See [[Plumber]].\n"
)


def test_a_note_is_recalled_cited_and_opened_for_its_person_alone(stopped, folder):
    ada, model = stopped.ada, stopped.model
    folder.write("Home/Boiler.md", BOILER + "Bleed the radiators. " * 100 + "The valve is under the stairs.")
    folder.write("Plumber.md", "Quintero, 555 0100")
    assert "2 files indexed" in folder.attach()
    model.will("Your reset code is 8841.")
    assert ada.asks("What resets my boiler?") == "Your reset code is 8841.\n\nFrom Home/Boiler.md"
    assert "under the stairs" not in model.requests[-1].last
    assert "notes" in model.requests[-1].tools
    assert "under the stairs" in result_of(stopped, ada, call("notes", action="open", query="Home/Boiler.md"))
    assert "Linked from: Home/Boiler.md" in result_of(stopped, ada, call("notes", action="open", query="[[plumber]]"))
    assert "no such file" in result_of(stopped, ada, call("notes", action="open", query="../secret.md"))
    assert "8841" not in shown_for(stopped, stopped.bo, "What resets my boiler?")
    ada.in_group(-5).mentions("What resets my boiler?"), stopped.settle()
    assert "8841" not in model.requests[-1].text
    assert "8841" not in shown_for(stopped, ada, "Why is the sky blue?")


def test_questions_about_the_vault_need_no_model(stopped, folder):
    ada = stopped.ada
    folder.write("Home/Boiler.md", BOILER), folder.write("Trip.md", "#travel A boiler room in Oslo")
    folder.write("Papers/Lease 2026.pdf", samples.pdf("Rent is due monthly"))
    folder.attach()
    assert ada.asks("How many PDFs do I have?") == "Your vault has 1 PDF."
    assert ada.asks("which notes are tagged #home").endswith("tagged #home:\n\n• Home/Boiler.md")
    assert ada.asks("where is my lease?").endswith("• Papers/Lease 2026.pdf")
    assert ada.asks("Do I have a note about the furnace?").endswith("• Home/Boiler.md")
    assert ada.asks("@notes do I have any notes on boilers").endswith("• Home/Boiler.md\n• Trip.md")
    assert ada.asks("do I have notes about yaks") == 'Your vault has no files for "yaks".'
    assert "#travel (1)" in ada.asks("what tags do I use?")
    assert not stopped.model.requests
    for other in ("Where is Oslo?", "do I have to pay the lease?"):
        assert ada.asks(other).startswith("You said")
    assert stopped.bo.asks("how many PDFs do I have").startswith("You said")


def test_an_ordinary_question_is_not_taken_for_one_about_a_file(stopped, folder):
    ada = stopped.ada
    for name in ("Paris", "API keys", "Cold emails", "Meeting 2026-03-01", "Passport", "Recipes/Pan cakes"):
        folder.write(f"{name}.md", "In Lisbon")
    folder.write("Flat_lease.pdf", samples.pdf("Rent is due monthly"))
    folder.attach()
    ada.asks("/remember my passport is in the drawer")
    ordinary = ("where is Paris?", "where are my keys?", "do I have a cold?", "do I have a meeting?")
    ordinary += ("where is my passport", "find the docs for pandas", "do I have notes on it?")
    ordinary += ("how many notes are there in an octave", "do I have anything about yaks?")
    assert [text for text in ordinary if not ada.asks(text).startswith("You said")] == []
    for text in ("where is my lease?", "where is flat_lease.pdf", "do I have anything about rent?"):
        assert ada.asks(text).endswith("• Flat_lease.pdf")
    assert ada.asks("where are my API keys?").endswith("• API keys.md")
    assert ada.asks("how many notes do I have in recipes?") == "Your vault has 1 note in recipes."


def test_files_read_as_people_save_them_and_no_link_leads_out(stopped, folder, tmp_path_factory, capsys):
    text = "---\r\ntags: café\r\n---\r\nCrème brûlée\r\n"
    for name, codec in (("a bom", "utf-8-sig"), ("é wide", "utf-16"), ("old", "cp1252")):
        folder.write(f"{name}.md", text.encode(codec))
    folder.write("broken.md", "---\ntitle: a: b: [\ntags:\n  - café\n---\nCrème brûlée")
    folder.write("scan.pdf", b"%PDF-1.4 torn"), folder.write("empty.md", ""), folder.write(".trash/x.md", "Crème")
    folder.write("huge.txt", b""), os.truncate(folder.root / "huge.txt", 21 * 2**20)
    (elsewhere := tmp_path_factory.mktemp("elsewhere")).joinpath("secret.md").write_text("Crème secret")
    (folder.root / "out").symlink_to(elsewhere), (folder.root / "out.md").symlink_to(elsewhere / "secret.md")
    (folder.root / "Agenda").symlink_to(elsewhere)
    assert "Cannot keep Agenda/Agenda.md" in folder.attach()
    skipped = capsys.readouterr().err
    assert [name in skipped for name in ("scan.pdf", "huge.txt: it is over 20 MB", "out.md", "empty")] == [1, 1, 1, 0]
    assert sorted(folder.holds("Crème")) == ["a bom.md", "broken.md", "old.md", "é wide.md"]
    assert "has 4 notes" in stopped.ada.asks("how many notes are tagged café")
    assert [path.name for path in elsewhere.iterdir()] == ["secret.md"]


@pytest.mark.full_world
def test_the_watcher_follows_edits_renames_and_deletions_and_not_a_missing_folder(stopped, folder):
    folder.write("a.md", "apples"), folder.write("b.md", "bananas")
    folder.attach()
    [(row,)] = stopped.rows("SELECT id FROM memories WHERE text = 'bananas'")
    folder.write("a.md", "apricots")
    eventually(lambda: folder.holds("apricots") and not folder.holds("apples"))
    (folder.root / "Fruit").mkdir(), (folder.root / "b.md").rename(folder.root / "Fruit/c.md")
    eventually(lambda: folder.holds("bananas") == ["Fruit/c.md"])
    assert stopped.rows("SELECT id FROM memories WHERE text = 'bananas'") == [(row,)]
    away = folder.root.rename(folder.root.with_suffix(".away"))
    eventually(lambda: stopped.count("vaults WHERE problem ~ 'missing'"))
    folder.root.mkdir(), folder.write(".DS_Store", "")
    schedule.run(stopped.runtime, "rebuild"), schedule.run(stopped.runtime, "review")
    assert folder.holds("bananas")
    assert [path.name for path in folder.root.iterdir()] == [".DS_Store"]
    (folder.root / ".DS_Store").unlink()
    shutil.rmtree(away / "Fruit"), away.replace(folder.root)
    eventually(lambda: not folder.holds("bananas"))
    assert folder.holds("apricots")


def test_what_was_forgotten_stays_out_of_a_rebuilt_index(stopped, folder):
    folder.write("a.md", "Zanzibar in May"), folder.write("b.md", "Oslo in June")
    folder.attach()
    forgets(stopped.ada, "/forget Zanzibar")
    schedule.run(stopped.runtime, "rebuild")
    assert folder.holds(" in ") == ["b.md"]
    assert (folder.root / "a.md").read_text() == "Zanzibar in May"


def test_forgetting_a_passage_takes_its_tasks_tags_and_title_and_leaves_the_rest(stopped, folder):
    trip = "# Zanzibar\n#zanzibar [[Zanzibar]]\n- [ ] Fly to Zanzibar 2027-05-01\n"
    folder.write("a.md", trip + "\nFiller here.\n" * 200 + "- [ ] Taxes 2027-03-01\n")
    folder.attach()
    folder.shows("Shadow", "Zanzibar")
    forgets(stopped.ada, "/forget Zanzibar")
    assert "zanzibar" not in stopped.dump().lower()
    eventually(lambda: "Zanzibar" not in (page := folder.read("Shadow")) and "Taxes" in page)
    schedule.run(stopped.runtime, "rebuild")
    assert "zanzibar" not in stopped.dump().lower()


def test_a_passing_fault_is_tried_again_and_a_strange_file_keeps_no_other_out(stopped, folder, monkeypatch):
    stopped.start(roles=["clock"])
    folder.write("a.md", "apples")
    folder.attach()
    folder.write("a.md", "apricots"), folder.write("b.md", "bananas"), folder.write("c.md", "cherries")

    def read(root, path, largest, truly=disk.read):
        if fault := {"a.md": OSError(errno.EIO, "Input/output error"), "b.md": ValueError()}.get(path):
            raise fault
        return truly(root, path, largest)

    with monkeypatch.context() as patch:
        patch.setattr(disk, "read", read)
        assert "2 skipped" in folder.attach()
    assert folder.holds("apples|cherries") == ["a.md", "c.md"]
    schedule.run(stopped.runtime, "scan")
    assert folder.holds("apricots")


def test_a_conflict_copy_of_a_page_does_not_repeat_the_agenda(stopped, folder):
    folder.write("a.md", "Dentist 2027-01-12 14:00")
    folder.attach()
    folder.write("Agenda/Shadow.sync-conflict-1.md", folder.shows("Shadow", "Dentist") + "my remark")
    eventually(lambda: folder.holds("my remark"))
    assert stopped.ada.asks("/agenda").count("Dentist") == 1


def test_of_two_notes_the_newer_or_the_more_used_comes_first(stopped, folder):
    folder.write("old.md", "Kayak notes"), folder.write("new.md", "Kayak notes.")
    os.utime(folder.root / "old.md", (0, 10**9))
    folder.attach()

    def first():
        return stopped.ada.asks("/recall kayak").split('"')[1]

    assert first() == "new.md"
    result_of(stopped, stopped.ada, call("notes", action="open", query="old"))
    stopped.clock.advance(days=90)
    result_of(stopped, stopped.ada, call("notes", action="open", query="old"))
    assert first() == "old.md"


def test_the_commands(program, tmp_path_factory):
    (root := tmp_path_factory.mktemp("My Vault")).joinpath("Boiler.md").write_text(BOILER)
    assert "1 file indexed" in program.run("vault", "add", str(root), "--person", "Zoë").stdout
    assert "8841" in program.run("recall", "boiler", "--person", "Zoë").stdout
    assert "overlaps the vault" in program.run("vault", "add", str(root / "Agenda")).stderr
    assert "Zoë (terminal:zoë)  1 file" in program.run("vault", "list").stdout
    assert program.run("vault", "remove", str(root)).returncode == 0
    assert "8841" not in program.run("recall", "boiler", "--person", "Zoë").stdout


@pytest.mark.parametrize(
    ("path", "text", "entry"),
    [
        ("a.md", "- [ ] Pay rent ⏫ ➕ 2027-01-01 📅 2027-02-01", (date(2027, 2, 1), None, True, 2)),
        ("a.md", "Dentist on 3 March 2027 at 2:30pm", (date(2027, 3, 3), time(14, 30), False, 0)),
        ("Daily/2027-01-12.md", "- 09:15 Stand-up", (date(2027, 1, 12), time(9, 15), False, 0)),
        ("a.md", "---\ndue: 2027-04-01T08:00\npriority: low\n---\n", (date(2027, 4, 1), time(8), False, -1)),
        ("a.md", "Vet 3\u00a0March\u00a02027 2:30\u202fPM", (date(2027, 3, 3), time(14, 30), False, 0)),
        ("a.md", "[[Dentist]] [[2027-03-03]]", (date(2027, 3, 3), None, False, 0)),
        ("a.md", "Created: 3 March 2027\nPrev [[2027-03-02]] | [[2027-03-04|Tomorrow]]\n%%\n- [ ] hidden\n%%", None),
        ("a.md", "1. [ ] Someday", (None, None, True, 0)),
        ("a.md", "- [x] Paid 2027-02-01\n```\n- [ ] code 2027-02-01\n```\nx.org/2027-02-01 and 2027-13-45", None),
    ],
)
def test_what_is_time_bound_in_a_note(path, text, entry):
    found = [(each.day, each.time, each.is_task, each.priority) for each in notes.read(path, text).entries]
    assert found == [entry] * bool(entry)


def test_a_specialist_gets_its_skills(stopped, folder, shed):
    ada, model = stopped.ada, stopped.model
    shed.add("peek")
    for name, tool in (("notes", "notes"), ("Agenda:", "agenda"), ("do", "peek"), ("patterns", "associate")):
        assert ada.asks(f"@{name} Quasars") == "You said: Quasars"
        assert tool in model.requests[-1].tools
    assert ada.asks("@agenda") == "Nothing is open today."
    assert "Put your request" in ada.asks("@do")
    assert "@code is off" in ada.asks("@code Quasars")
    assert "no such tool" in result_of(stopped, ada, call("code", action="search", query="lease"))


def test_code_reads_the_source_and_writes_only_proposals(stopped, folder):
    ada = stopped.start(BETHINK_CODE_SPECIALIST="true", BETHINK_EMBEDDING_MODEL="none").ada
    folder.attach()
    eventually(lambda: "migrations/0001_spine.sql" in folder.holds("fence"), 60)
    assert "only for my owner" in stopped.bo.asks("@code how do leases work?")
    assert "leases.py" not in shown_for(stopped, ada, "How is a lease renewed by the keeper?")
    assert "core/db/leases.py" in result_of(
        stopped, ada, call("code", action="search", query="LeaseKeeper renew"), "@code leases?"
    )
    for text in ("Renew less.", "Renew more."):
        result_of(stopped, ada, call("code", action="propose", query="../../Leases", proposal=text), "@code propose")
    assert sorted(path.name for path in (folder.root / "Codebase").iterdir()) == ["Leases 2.md", "Leases.md"]
