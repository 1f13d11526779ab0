"""The pages in a vault's Agenda folder, in both directions, and the schedule of chores."""

import json
import os
import random
import re
import threading
import time
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from cli import config, schedule, vault
from core.base.errors import Fault
from core.config import schedules as config_schedules
from core.db import scheduled_jobs
from core.features.vault import inbox_lines, saving
from core.features.vault.blocks import BlockLine, Page
from core.language.time import periodic
from tests.standins.model import call
from tests.support.account_steps import shown_for
from tests.support.memory_steps import pass_time, tells
from tests.support.waiting import eventually


def test_a_captured_line_rings_on_telegram_and_done_ticks_its_box(stopped, folder):
    ada = stopped.ada
    folder.attach()
    folder.append("Inbox", "- remind me at 17:00 to call Bo\n")
    folder.shows("Agenda", "- [ ] 17:00 call Bo")
    folder.shows("Inbox", "→ Reminder set")
    stopped.start().clock.advance(hours=6, minutes=45)
    ringing = ada.hears()
    assert "call Bo" in ringing.text
    ada.presses(ringing, "Done")
    folder.shows("Agenda", "- [x] 17:00 call Bo")
    assert folder.read("Inbox").endswith("-->\n- remind me at 17:00 to call Bo\n")
    assert stopped.count("reminders") == 1
    assert not stopped.model.requests


@pytest.mark.full_world
def test_ticking_a_box_completes_the_item(stopped, folder):
    ada = stopped.ada
    folder.attach()
    ada.asks("remind me at 17:00 to call Bo"), ada.asks("remind me every day at 18:00 to stretch")
    ada.says("add milk to the shopping list")
    card = ada.hears()
    folder.edit("Agenda", "[ ] milk", "[x] milk")
    eventually(lambda: stopped.count("list_items WHERE state = 'ticked'") and len(card.versions) > 1)
    for line in ("17:00 call Bo", "18:00 stretch"):
        folder.edit("Agenda", f"[ ] {line}", f"[X] {line} ✅ 2027-01-12\nmy own remark")
    eventually(lambda: folder.read("Agenda").count("[x]") == 3)
    assert folder.read("Agenda").count("my own remark") == 2
    assert ada.asks("/reminders").count("13 Jan") == 1
    assert "call Bo" not in ada.asks("/agenda")
    folder.edit("Agenda", "[x] milk", "[ ] milk")
    eventually(lambda: stopped.count("list_items WHERE state = 'open'"))


@pytest.mark.full_world
def test_lines_become_reminders_items_and_memories_once_and_when_finished(stopped, folder):
    ada = stopped.start(BETHINK_VAULT__SETTLED_LAST=600).ada
    folder.attach()
    folder.append(
        "Inbox", "## Today\n- [ ] buy stamps\n- [x] old\nThe gate is painted green\nadd eggs to the shopping list\n"
    )
    folder.append("Inbox", "Dentist Friday 3pm\nremind me tomorrow to pay at 1")
    eventually(lambda: stopped.count("reminders"))
    folder.append("Inbox", "0\n")
    folder.shows("Inbox", "pay at 10 →")
    folder.edit("Inbox", "\nDentist Friday 3pm", "\nDentist Friday 4pm")
    folder.shows("Inbox", "Friday 4pm →")
    listed = ada.asks("/reminders")
    assert [time in listed for time in ("10:00", "16:00", "13:00", "15:00")] == [True, True, False, False]
    assert "buy stamps" in ada.asks("/list to-do")
    assert "eggs" in ada.asks("/list shopping")
    assert "gate is painted green" in shown_for(stopped, ada, "What colour is my gate?")
    schedule.run(stopped.runtime, "rebuild"), schedule.run(stopped.runtime, "review")
    assert stopped.count("inbox WHERE kind = 'capture'") == 6


def taken(world, count):
    eventually(lambda: world.count("inbox WHERE kind = 'capture' AND finished") >= count)
    return world.count("inbox WHERE kind = 'capture'")


@pytest.mark.full_world
def test_a_reminder_keeps_its_time_when_ticked_and_can_be_unticked(stopped, folder):
    ada = stopped.ada
    folder.attach()
    ada.asks("remind me at 11:00 to call Bo"), ada.asks("remind me every day at 18:00 to stretch")
    stopped.clock.advance(minutes=45), ada.hears()
    ada.asks("remind me at 17:00 to shop")
    for number, line in enumerate(("11:00 call Bo", "17:00 shop", "18:00 stretch"), 1):
        folder.edit("Agenda", f"[ ] {line}", f"[X] {line}")
        folder.edit("Agenda", f"[x] {line}", f"[ ] {line}")
        taken(stopped, 2 * number)
        assert line in ada.asks("/agenda")
        eventually(lambda: ".1 " not in folder.read("Agenda"))
    assert "[x]" not in folder.read("Agenda")


def test_a_line_is_read_as_what_it_is(stopped, folder):
    stopped.ada.asks("add jam to the shopping list")
    folder.attach()
    lines = {
        "buy milk": "Added buy milk",
        "- [ ] forget about the old car": "Added forget",
        "- [ ] clear the shopping list": "Added clear",
        "Call Bo at 5pm": "Reminder set",
        "/remind 6pm stretch": "Reminder set",
        "- [ ] Pay rent ⏫ 📅 2027-02-01": "Reminder set, What: Pay rent, When: Mon 1 Feb",
        "Call with Anna went well": "I'll remember",
        "Order number is 4471": "I'll remember",
        "what are my reminders": "Ask for that in the chat",
        "forget my address": "Forgetting needs",
        "/erase": "Ask for that in the chat",
    }
    folder.append("Inbox", "".join(f"{line}\n" for line in lines))
    page = folder.shows("Inbox", "/erase →")
    assert [line for line, end in lines.items() if f"{line.removeprefix('- [ ] ')} → {end}" not in page] == []


@pytest.mark.full_world
def test_a_box_in_the_inbox_stands_for_its_item_and_a_half_typed_one_is_replaced(stopped, folder):
    folder.attach()
    folder.append("Inbox", "- [ ] buy sta\n")
    folder.shows("Inbox", "buy sta →")
    folder.edit("Inbox", "[ ] buy sta", "[ ] buy stamps")
    assert folder.shows("Agenda", "[ ] buy stamps").count("buy sta") == 1
    folder.shows("Inbox", "buy stamps → Corrected")
    folder.edit("Inbox", "[ ] buy stamps", "[x] buy stamps")
    folder.shows("Agenda", "[x] buy stamps")


@pytest.mark.parametrize(
    ("before", "after", "is_correction"),
    [
        ("remind me tomorrow at 9 to call Bo", "remind me tomorrow at 9 to call Al", False),
        ("add eggs to the shopping list", "add figs to the shopping list", False),
        ("remind me tomorrow at 9 to call Bo", "remind me tomorrow at 10 to call Bo", True),
        ("remind me Friday to renew the pasport", "remind me Friday to renew the passport", True),
    ],
)
def test_a_line_about_something_else_is_no_correction(before, after, is_correction):
    assert inbox_lines.rewords(before, after, 0.9) == is_correction


@pytest.mark.full_world
def test_a_line_is_not_taken_again_after_a_slip_or_a_move(stopped, folder):
    line = "remind me at 17:00 to call Bo\n"
    folder.attach()
    folder.append("Inbox", line)
    folder.shows("Inbox", "→ Reminder set")
    folder.edit("Inbox", f"\n{line}", "\nfirst\n")
    folder.shows("Inbox", "first →")
    folder.append("Inbox", f"{line}second\n")
    page = folder.shows("Inbox", "second →")
    folder.write("Agenda/Inbox.md", re.sub("<!-- bethink:end.*", "third", page))
    folder.shows("Inbox", "third →")
    assert taken(stopped, 4) == 4
    vault.remove(stopped.runtime, folder.root, None)
    folder.root = folder.root.rename(folder.root.with_suffix(".moved"))
    folder.attach()
    folder.append("Inbox", "fourth\n")
    folder.shows("Inbox", "fourth →")
    assert taken(stopped, 5) == 5
    folder.edit("Inbox", f"\n{line}", "\nfifth\n")
    folder.shows("Inbox", "fifth →")
    stopped.clock.advance(minutes=11)
    folder.append("Inbox", line)
    assert taken(stopped, 7) == 7


def test_refresh_takes_what_was_written_before_it_answers(stopped, folder):
    ada = stopped.start(BETHINK_VAULT__SETTLED=60, BETHINK_VAULT__SETTLED_LAST=60).ada
    folder.attach()
    folder.append("Inbox", "- [ ] stamps")
    ada.asks("/agenda refresh")
    assert stopped.count("captures") == 1
    folder.shows("Agenda", "[ ] stamps")
    folder.root.rename(folder.root.with_suffix(".away"))
    assert "is missing" in ada.asks("/agenda refresh")


@pytest.mark.full_world
def test_exchange_asks_reads_the_answers_and_lists_approvals(stopped, folder, shed):
    ada = stopped.ada
    tells(stopped, ada, "I live in Oslo", fact="Ada lives in Oslo")
    tells(stopped, ada, "Here in Bergen", "contradict", "Ada lives in Bergen", about="Oslo")
    shed.add("post", "acts")
    folder.attach()
    stopped.model.will(call("post", what="hello"))
    ada.asks("Quasars")
    folder.shows("Exchange", "Post What: hello")
    folder.append("Inbox", "remind me to renew the passport\n")
    [question] = [line for line in folder.shows("Exchange", "passport").splitlines() if "passport" in line]
    folder.edit("Exchange", f"{question}\n", f"{question}\nFriday 9am\n")
    folder.shows("Exchange", "Friday 9am → Reminder set")
    folder.edit("Exchange", "2: Ada lives in Bergen\n", "2: Ada lives in Bergen\n  - 2\n")
    page = folder.shows("Exchange", "Kept: Ada lives in Bergen")
    assert "\nFriday 9am\n" in page
    assert "Oslo" not in ada.asks("/memory")
    assert not shed.calls


def test_shadow_backlog_and_the_chat_show_what_is_time_bound(stopped, folder):
    ada, bo = stopped.ada, stopped.bo
    folder.write(
        "Work.md", "#job\n- [ ] Invoice 📅 2027-01-10\n- [ ] Taxes ⏫ 📅 2027-03-01\nBoard meeting 2027-01-12 14:00\n"
    )
    folder.attach()
    shadow = folder.shows("Shadow", "## 2027-03-01 Monday\n- Taxes")
    assert shadow.index("Invoice") < shadow.index("Board meeting") < shadow.index("Taxes")
    assert "Board meeting 2027-01-12 14:00 (Work.md)" in ada.asks("/agenda")
    assert "Invoice" in ada.asks("/brief now")
    assert not folder.read("Backlog")
    ada.asks("/agenda backlog")
    folder.shows("Backlog", "## High\n- 2027-03-01: Taxes")
    folder.shows("Tags", "- job: 1")
    assert bo.asks("/agenda") == "Nothing is open today."
    assert "for a vault" in bo.asks("/agenda refresh")
    stopped.model.chore_answers["Consolidation"] = {"gist": "Ada spoke of bees."}
    ada.asks("I keep bees")
    pass_time(stopped, minutes=11), pass_time(stopped, hours=6)
    folder.shows("Conversations", "Ada spoke of bees.")
    pass_time(stopped, days=1)
    folder.shows("Agenda", "# Wednesday")
    calls = len(stopped.model.chores)
    pass_time(stopped, days=1)
    assert len(stopped.model.chores) == calls


def test_dropped_files_are_imported_once_and_only_when_switched_on(stopped, folder):
    folder.write("Agenda/Migration/MEMORY.md", "My blood type is B.")
    folder.write(
        "Agenda/Migration/chat.jsonl", json.dumps({"id": "1", "speaker": "Bo", "text": "Yaks", "at": "2026-01-01"})
    )
    folder.write("Agenda/Migration/bad.jsonl", "{oops")
    chat = "18/05/2024, 15:56 - Bo: Hi\n18/05/2024, 15:57 - Bo: <Media omitted>"
    folder.write("Agenda/Migration/WhatsApp Chat.txt", chat), folder.write("Agenda/Migration/diary.txt", chat)
    folder.attach()
    assert "blood" not in stopped.dump()
    stopped.start(BETHINK_VAULT_MIGRATION="true")
    for receipt in ("Imported MEMORY.md: 1 note.", "Imported chat.jsonl: 1 message.", "Could not import bad.jsonl"):
        folder.shows("Inbox", receipt)
    folder.shows("Inbox", "Imported WhatsApp Chat.txt: 1 message. 1 left out: 1 with no text")
    folder.shows("Inbox", "Imported diary.txt: 1 note.")
    schedule.run(stopped.runtime, "review"), pass_time(stopped, seconds=1)
    assert stopped.ada.asks("/recall blood type").count("type is B") == 1


WORDS = st.text(st.characters(codec="utf-8"), max_size=30)


@given(
    st.binary(max_size=60) | st.builds(str.encode, WORDS, st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])),
    st.lists(st.lists(WORDS, max_size=4), min_size=1, max_size=3),
)
@example(b"caf\xe9", [["CAFÉ…"]])
@example(b"old Mac\r", [["one"], ["two"]])
def test_every_byte_outside_the_block_stays(theirs, renewals):
    data = theirs
    for texts in renewals:
        data = Page(data).rewritten([BlockLine(text) for text in texts])
        assert data.startswith(theirs)
    assert Page(data).rewritten([]) == Page(theirs).rewritten([])


@pytest.mark.parametrize("seed", range(4))
def test_concurrent_edits_lose_no_byte_of_the_persons(tmp_path, seed):
    file, dice, typed, done = tmp_path / "Inbox.md", random.Random(seed), [], threading.Event()
    file.write_bytes(Page(b"\xef\xbb\xbfmine\r\n").rewritten([BlockLine("first")]))
    saved = []

    def bethink():
        while not done.is_set():
            before = file.read_bytes()
            saved.append(
                saving.save(tmp_path, "Inbox.md", before, Page(before).rewritten([BlockLine(str(len(saved)))]))
            )

    (thread := threading.Thread(target=bethink)).start()
    while len(typed) < 80 or sum(saved) < 5:
        typed.append(line := f"thought {len(typed)} é\r\n".encode())
        how = dice.choice(["append", "in place", "by renaming"])
        if how == "append":
            with file.open("ab") as editor:
                time.sleep(dice.random() / 500)
                editor.write(line)
        else:
            lines = file.read_bytes().splitlines(keepends=True)
            lines.insert(dice.randint(1, len(lines)), line)
            (file if how == "in place" else tmp_path / "draft").write_bytes(b"".join(lines))
            how == "in place" or os.replace(tmp_path / "draft", file)  # noqa: PTH105
        time.sleep(dice.random() ** 4 / 10)
    done.set(), thread.join()
    assert [file.read_bytes().count(line) for line in typed] == [1] * len(typed)
    assert file.read_bytes().startswith(b"\xef\xbb\xbfmine\r\n")
    assert [path.name for path in tmp_path.iterdir()] == ["Inbox.md"]
    assert not all(saved)


@pytest.mark.parametrize(
    ("written", "last", "due"),
    [
        ("every 1h 07:00-22:00", "12 10:15", "12 11:15"),
        ("every 1h 07:00-22:00", "12 21:15", "13 07:00"),
        ("every 2h 22:00-6:00", "12 23:00", "13 01:00"),
        ("3:00", "12 03:00", "13 03:00"),
        ("Sunday 04:30", "12 10:15", "17 04:30"),
    ],
)
def test_when_a_chore_is_next_due(written, last, due):
    last, due = (datetime.fromisoformat(f"2027-01-{each}").replace(tzinfo=UTC) for each in (last, due))
    assert periodic.next_after(config_schedules.read(written), last, ZoneInfo("UTC")) == due


def test_a_chore_is_timed_switched_off_run_on_demand_and_never_beside_itself(world, ada, model):
    def ran_at():
        return world.rows("SELECT ran_at FROM chores WHERE name = 'archive'")

    ada.asks("My kayak is green")
    first = eventually(ran_at)
    world.start(BETHINK_SCHEDULE__ARCHIVE="off", BETHINK_SCHEDULE__PATTERNS="off")
    tells(world, ada, "I keep bees", fact="Ada keeps bees")
    pass_time(world, days=200)
    assert ran_at() == first
    assert not world.count("memories WHERE kind = 'autobiography'")
    model.chore_answers["Night"] = {"story": "Bees."}
    schedule.run(world.runtime, "patterns")
    assert "Bees." in ada.asks("/memory story")
    with (
        world.runtime.leases.hold(scheduled_jobs.lease_name("archive", 0)),
        pytest.raises(Fault, match="running already"),
    ):
        schedule.run(world.runtime, "archive")
    world.start(BETHINK_SCHEDULE__ARCHIVE="every 1d")
    second = eventually(lambda: ran_at() != first and ran_at())
    pass_time(world, hours=23)
    assert ran_at() == second
    ada.asks("And what colour is my kayak?")
    assert "kayak is green" in model.requests[-1].last
    assert "kayak is green" not in json.dumps(model.requests[-1].messages[:-1])
    with pytest.raises(Fault, match="BETHINK_SCHEDULE__SCAN must look like"):
        config.load(world.variables | {"BETHINK_SCHEDULE__SCAN": "often"})
