"""Notes as Obsidian and its plugins write them."""

import json
import shutil
from datetime import date, time

import pytest

from core.features.vault import notes, templates
from tests.support import samples
from tests.support.archives import CASES
from tests.support.memory_steps import forgets
from tests.support.waiting import eventually

DAY = date(2027, 1, 20)


def test_a_vault_with_highlights_templates_tasks_and_a_pdf(stopped, folder):
    shutil.copytree(CASES / "vault", folder.root, dirs_exist_ok=True)
    folder.attach()
    assert stopped.rows("SELECT tags FROM vault_files WHERE path = 'Highlights.md'") == [(["home"],)]
    assert "Scan.pdf" in stopped.ada.asks("/recall office")
    entries = stopped.rows("SELECT left(text, 12), day::text, time::text FROM vault_entries ORDER BY day")
    assert entries == [
        ("Water the fe", "2026-12-29", None),
        ("Ring the vet", "2027-01-15", None),
        ("Mix paint 1:", "2027-01-20", None),
        ("Call the den", "2027-01-21", "14:00:00"),
        ("Send the inv", "2027-01-22", "09:30:00"),
        ("Read John 3:", "2027-01-23", None),
        ("Check [[2026", "2027-01-24", None),
        ("Buy stamps 📅", "2027-01-25", None),
        ("Renew the pa", "2027-02-01", None),
        ("Read [the gu", None, None),
    ]


def test_tasks_follow_a_change_of_the_templates_folder(stopped, folder):
    folder.write("Forms/Trip.md", "- [ ] Pack"), folder.write("Plans/May.md", "- [ ] Book")
    folder.write(".obsidian/templates.json", '{"folder": "Forms"}')
    folder.attach()
    assert stopped.rows("SELECT text FROM vault_entries") == [("Book",)]
    folder.write(".obsidian/templates.json", '{"folder": "Plans"}')
    eventually(lambda: stopped.rows("SELECT text FROM vault_entries") == [("Pack",)])
    assert folder.holds("Book") == ["Plans/May.md"]


@pytest.mark.parametrize(
    ("file", "settings", "is_template"),
    [
        ("templates.json", {"folder": "/meta/Forms/"}, True),
        ("daily-notes.json", {"folder": "Daily", "template": "Meta/Forms/Day"}, True),
        ("plugins/templater-obsidian/data.json", {"templates_folder": "Meta"}, True),
        ("plugins/periodic-notes/data.json", {"daily": None, "weekly": {"template": "Meta/Forms/Day.md"}}, True),
        ("daily-notes.json", {"folder": "Meta/Forms"}, False),
        ("templates.json", {"folder": "Meta/Form"}, False),
        ("templates.json", {"folder": "/"}, False),
        ("templates.json", ["Meta"], False),
    ],
)
def test_which_settings_name_a_template(tmp_path, file, settings, is_template):
    (path := tmp_path / ".obsidian" / file).parent.mkdir(parents=True)
    path.write_text(json.dumps(settings))
    assert ("Meta/Forms/Day.md" in templates.of_vault(tmp_path)) == is_template


@pytest.mark.parametrize(
    "text",
    [
        '<span style="color: #ff0000">Red</span> #home',
        '<div class="a"\n  style="border: 1px solid #ccc">#home</div> #home',
        "<style>\np { color: #abc }\n</style>\n#home",
        "[Up](#top), [[Plan #b]] and [[#Costs]] (#home)",
        "[top]: #top\n\n#home",
        "a < b #home and c > d",
    ],
)
def test_a_colour_or_an_anchor_is_no_tag(text):
    assert notes.read("a.md", text).tags == ("home",)


@pytest.mark.parametrize(
    ("words", "at"),
    [
        ("Mix paint 1:20 with water", None),
        ("Print the plan 1:100", None),
        ("Build it at 1:35 scale", None),
        ("Read John 14:15", None),
        ("Read Job 12:13", None),
        ("Beat 3:45 for a kilometre", None),
        ("Watch [the talk](https://example.org/?t=10:30)", None),
        ("Read John 3:16 at 7:30", time(7, 30)),
        ("Call John at 3:16", time(3, 16)),
        ("Call John 3:15pm", time(15, 15)),
        ("Dentist 14:30", time(14, 30)),
        ("Train 07:42", time(7, 42)),
        ("Yoga 9:00", time(9)),
        ("Yoga 9:15-10:15", time(9, 15)),
        ("9:15 Stand-up", time(9, 15)),
        ("Bins ⏰ 6:45", time(6, 45)),
    ],
)
def test_only_a_time_of_day_is_a_time(words, at):
    for path, line in (("a.md", f"- [ ] {words} 📅 {DAY}"), (f"{DAY}.md", f"- [ ] {words}")):
        assert [(entry.day, entry.time) for entry in notes.read(path, line).entries] == [(DAY, at)]


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("a.md", "Check [[2026-03-04]] minutes ⏳ 2027-01-20"),
        ("a.md", "Check [[Board 2026-03-04]] on 2027-01-20"),
        ("a.md", "Pay the bill of 2026-12-01 [scheduled:: 2027-01-20]"),
        ("a.md", "Pay the bill of 2026-12-01, due on Wednesday, 20 January 2027"),
        ("a.md", "Paint 🛫 2027-01-05 ⏳ 2027-01-20"),
        ("a.md", "Due diligence of 2026-12-01 📅 2027-01-20"),
        ("a.md", "File it (@2027-01-19 14:00) 📅 2027-01-20"),
        ("a.md", "Follow up [[2026-03-04]] @[[2027-01-20]]"),
        ("2027-01-20.md", "Check [[2026-03-04]] minutes"),
    ],
)
def test_of_several_dates_a_task_has_the_one_it_is_due_on(path, words):
    assert [(entry.day, entry.time) for entry in notes.read(path, f"- [ ] {words}").entries] == [(DAY, None)]


def test_a_forgotten_passage_stays_out_of_a_pdf_that_another_reader_cut_differently(stopped, folder):
    stopped.start(roles=["clock"])
    folder.write("a.pdf", samples.pdf("Zanzibar in May. Oslo in June."))
    folder.attach()
    with stopped.runtime.database.transaction() as tx:
        tx.run("UPDATE memories SET text = 'Zanzibar in May.' WHERE file_id IS NOT NULL")
    forgets(stopped.start().ada, "/forget Zanzibar")
    eventually(lambda: stopped.count("vault_files WHERE stamp <> ''"))
    assert not folder.holds("Zanzibar")
