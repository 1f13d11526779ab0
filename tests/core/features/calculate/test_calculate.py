"""Sums on what was sent, and the files that go back."""

import csv
import io
from datetime import date

import pytest
from icalendar import Calendar
from PIL import Image
from python_calamine import CalamineWorkbook

from tests.standins.model import call
from tests.support.memory_steps import pass_time

AT_REWE = 'print("Spent", sum(row["Betrag"] for row in rows if "rewe" in row["Empfänger"].lower()))'


def cells_of(workbook):
    opened = CalamineWorkbook.from_filelike(io.BytesIO(workbook))
    return opened.get_sheet_by_index(0, load_merged_cells=False).to_python()


def statement(count):
    lines = ["Umsätze;Girokonto;;", "", "Buchungstag;Empfänger;Verwendungszweck;Betrag"]
    for number in range(count):
        shop, amount = ("REWE Markt", "-1.000,10") if number % 2 else ("Bäckerei", "-3,20")
        lines.append(f"{number % 28 + 1:02}.01.2026;{shop};Kartenzahlung Nummer {number} vom Terminal;{amount}")
    return "\r\n".join(lines).encode("cp1252")


def sends_statement(person, count=4, name="konto.csv"):
    person.sends_file(name, statement(count), "text/csv")
    person.hears()


def result_of(person, model, code):
    model.will(call("calculate", code=code), "Done.")
    person.asks("Work it out")
    return model.requests[-1].body["messages"][-1]["content"]


def files_from(person, model, step):
    model.will(step, "Here.")
    person.asks("Send it to me")
    person.hears()
    return person.files


def test_a_long_statement_is_added_up_exactly(ada, model):
    sends_statement(ada, 50_000)
    assert "has 50,000 rows, with 'Buchungstag' (date)" in model.requests[-1].text
    assert "Spent -25002500.00" in result_of(ada, model, AT_REWE)


def test_a_table_is_there_weeks_later_by_its_name_and_for_nobody_else(world, ada, bo, model):
    sends_statement(ada)
    sends_statement(ada, 10, "later.csv")
    pass_time(world, days=30)
    assert result_of(ada, model, 'len(tables["konto.csv"]), len(rows)').startswith("(4, 10)")
    assert "KeyError" in result_of(bo, model, 'tables["konto.csv"]')


def test_a_table_that_was_forgotten_is_gone(ada, model):
    ada.sends_file("konto.csv", statement(100) + b"\r\n01.02.2026;Zauberladen;Hut;-9,00", "text/csv")
    ada.hears()
    ada.says("/forget Zauberladen")
    card = ada.hears()
    ada.presses(card, next(iter(card.buttons)))
    result = result_of(ada, model, "print(rows[-1])")
    assert "NameError" in result


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ('open("/etc/hostname").read()', "PermissionError"),
        ("import socket", "ModuleNotFoundError"),
        ("import os\nos.environ", "not supported"),
        ('"a" * 10**10', "MemoryError"),
        ("1 +", "SyntaxError"),
        ('chart("pie", ["a"], [-1])', "no negative"),
    ],
)
def test_code_reaches_nothing_of_the_machine_and_the_model_is_told_why_it_failed(ada, model, code, error):
    assert error in result_of(ada, model, code)


def test_code_that_never_ends_is_stopped(stopped):
    stopped.start(BETHINK_CALCULATE__TIME=0.2)
    assert "> 200ms" in result_of(stopped.ada, stopped.model, "while True: pass")


def test_a_chart_comes_as_a_picture(ada, model):
    code = 'chart("bar", ["$x^$", "Café"], {"2025": [1, 2], "2026": [3, None]}, "By shop")'
    assert Image.open(io.BytesIO(files_from(ada, model, call("calculate", code=code))["By-shop.png"])).width == 1280
    assert "photo" in ada.screen[-1].params


def test_a_computed_table_comes_as_a_workbook_with_its_types(ada, model):
    sends_statement(ada)
    sent = files_from(ada, model, call("calculate", code='send_table("out.xlsx", rows[:1])'))["out.xlsx"]
    _, row = cells_of(sent)
    assert (row[0], row[1], row[3]) == (date(2026, 1, 1), "Bäckerei", -3.2)


def test_text_in_a_cell_stays_text(ada, model):
    rows = [["What", "Sum"], ["=1+1", "-4.5"], ["@x", "007"]]
    sent = files_from(ada, model, call("send_file", name="a.xlsx", rows=rows))["a.xlsx"]
    assert cells_of(sent)[1:] == [
        ["=1+1", -4.5],
        ["@x", "007"],
    ]
    sent = files_from(ada, model, call("send_file", name="a.csv", text="What,Sum\n=1+1,-4.5"))["a.csv"]
    assert list(csv.reader(io.StringIO(sent.decode("utf-8-sig")))) == [["What", "Sum"], ["'=1+1", "-4.5"]]


def test_events_come_as_a_calendar_on_the_persons_clock(ada, model):
    ada.asks("/timezone Berlin")
    events = [
        {"title": "Talk; room 1\nEND:VEVENT", "start": "2027-07-01T09:00Z"},
        {"title": "Camp", "start": "2027-07-02"},
    ]
    sent = files_from(ada, model, call("send_file", name="trip", events=events))["trip.ics"]
    talk, camp = Calendar.from_ical(sent).events
    assert (talk["SUMMARY"], talk.start.isoformat()) == (events[0]["title"], "2027-07-01T09:00:00+02:00")
    assert (camp.start, camp.end) == (date(2027, 7, 2), date(2027, 7, 3))


def test_an_export_that_is_named_as_text_is_a_table(ada, model):
    sends_statement(ada)
    sends_statement(ada, 10, "umsatz.txt")
    assert result_of(ada, model, "len(rows)").startswith("10\nThe table 'umsatz.txt'")


def test_a_later_file_that_is_no_table_is_named(ada, model):
    sends_statement(ada)
    ada.sends_file("letter.txt", b"Dear Ada,\nwe paid 3, then 4.\nYours, Bo", "text/plain")
    ada.hears()
    result = result_of(ada, model, "len(rows)")
    assert result.startswith("4\n")
    assert "not in `rows` (open them with read_more): 'letter.txt'" in result


@pytest.mark.parametrize(
    ("code", "hint"),
    [
        ("len(rows)", "ask the person to send the file"),
        ('tables["bank.csv"]', "ask the person to send the file"),
        ("import pandas", "can be imported"),
        ("from decimal import Decimal\nDecimal(2) * 1.5", "Amounts are Decimal"),
        ("sum([1, None])", "may hold None"),
    ],
)
def test_an_error_comes_with_the_hint_that_fits_it(ada, model, code, hint):
    result = result_of(ada, model, code)
    assert hint in result
    assert ("can be imported" in result) == (hint == "can be imported")


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ("import math, statistics\nstatistics.mean(row['Betrag'] for row in rows)", "-501.65"),
        ("import statistics as s; s.median([row['Betrag'] for row in rows])", "-501.65"),
        ("from statistics import mean, pstdev as spread\nspread([row['Betrag'] for row in rows])", "498.45"),
        ("from statistics import variance\nround(variance([row['Betrag'] for row in rows]), 2)", "331269.87"),
        ("import statistics\nstatistics.mean([1, 2]), statistics.stdev([1, 2, 3])", "(1.5, 1.0)"),
    ],
)
def test_statistics_takes_a_tables_amounts(ada, model, code, value):
    sends_statement(ada)
    assert result_of(ada, model, code).splitlines()[0] == value


def test_text_that_a_number_would_change_stays_text_with_its_column(ada, model):
    rows = [["Version", "Price"], ["1.9", 2.5], ["1.10", 3]]
    sent = files_from(ada, model, call("send_file", name="a.xlsx", rows=rows))["a.xlsx"]
    assert cells_of(sent) == rows


def test_an_event_with_a_field_that_would_be_dropped_is_refused(ada, model):
    events = [{"title": "Choir", "start": "2027-07-01T19:00", "repeat": "weekly"}]
    model.will(call("send_file", name="choir.ics", events=events), "It cannot repeat.")
    ada.asks("Send it to me")
    assert "events.0.repeat" in model.requests[-1].body["messages"][-1]["content"]
    assert not ada.files
