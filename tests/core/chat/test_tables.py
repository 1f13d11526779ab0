"""Tables as banks and spreadsheets write them."""

from datetime import date
from decimal import Decimal as D  # noqa: N817

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.chat.files import columns, tables

STATEMENT = """\
Kontonummer:;DE02 1203 0000 0000 2020 51;;;
Kontostand vom 31.01.2026:;1.234,56 EUR;;;
;;;;
Buchungstag;Empfänger;Verwendungszweck;Betrag (€);PLZ
02.01.2026;REWE;"Einkauf; Danke
Filiale 7";-23,45;01067
03.01.2026;Total;Tanken;-1.060,00;10115

Buchungstag;Empfänger;Verwendungszweck;Betrag (€);PLZ
04.01.2026;Firma;Lohn;2.500;
Summe;;;1.416,55;
Erstellt mit Onlinebanking
"""


def test_a_statement_gives_its_payments_and_says_what_it_left_out():
    (table,) = tables.read(STATEMENT, "a.csv")
    assert [list(row.values()) for row in table.rows] == [
        [date(2026, 1, 2), "REWE", "Einkauf; Danke\nFiliale 7", D("-23.45"), "01067"],
        [date(2026, 1, 3), "Total", "Tanken", D("-1060"), "10115"],
        [date(2026, 1, 4), "Firma", "Lohn", D("2500"), None],
    ]
    assert all(words in table.describe() for words in ("3 rows", "'Betrag (€)' (Decimal)", "Kontostand", "Summe"))


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("Betrag\n12,30\n5,10\n", [{"Betrag": D("12.3")}, {"Betrag": D("5.1")}]),
        ("sep=|\na|b\n1|x,y\n", [{"a": 1, "b": "x,y"}]),
        ("Name\tTown\nAda\tLeeds\n\nBo\tYork", [{"Name": "Ada", "Town": "Leeds"}, {"Name": "Bo", "Town": "York"}]),
        ("2026-01-02,4.5\n", [{"column 1": date(2026, 1, 2), "column 2": D("4.5")}]),
        ("Item,2025,2026\nRent,800,850\n", [{"Item": "Rent", "2025": 800, "2026": 850}]),
        (
            "Owner;Ada\nBalance;7,50\n\nShop;Sum\nA;1,5\nB;2\n",
            [{"Shop": "A", "Sum": D("1.5")}, {"Shop": "B", "Sum": 2}],
        ),
        ("Item,Mass\n,kg\nRice,2\nOats,3\nTotal,5\n", [{"Item": "Rice", "Mass": 2}, {"Item": "Oats", "Mass": 3}]),
        ("a,a,\n1,2,\n", [{"a": 1, "a 2": 2}]),
        ("a,b\n", []),
    ],
)
def test_headings_and_cells_are_found(text, rows):
    assert tables.read(text, "a.csv")[0].rows == rows


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["1.234,56", "-7", "1.000"], ["1234.56", "-7", "1000"]),
        (["$1,234.56", "($7.00)", "-$3"], ["1234.56", "-7", "-3"]),
        (["1 234,5 €", "12,30- €", "−4 €"], ["1234.5", "-12.3", "-4"]),
        (["1'234.50", "１２．５", "1.5E+3"], ["1234.5", "12.5", "1500"]),
        (["12,30 S", "4,00 H"], ["-12.3", "4"]),
        (["1,00,000.50"], ["100000.5"]),
    ],
)
def test_amounts_are_exact_however_they_are_written(texts, values):
    assert columns.read(texts, None).cells == list(map(D, values))


@pytest.mark.parametrize(
    ("texts", "first"),
    [
        (["01/02/2026", "13/02/2026"], date(2026, 2, 1)),
        (["01/02/2026", "02/13/2026"], date(2026, 1, 2)),
        (["01.02.26"], date(2026, 2, 1)),
        (["1 Feb 2026", "Feb 3, 2026"], date(2026, 2, 1)),
    ],
)
def test_dates_go_by_what_their_column_shows(texts, first):
    assert columns.read(texts, None).cells[0] == first


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (["1.234", "2.500"], "'1.234' may be a decimal point"),
        (["01/02/2026", "03/04/2026"], "day or the month first"),
        (["5 €", "$6"], "mixes the units"),
    ],
)
def test_what_is_ambiguous_stays_text_and_the_cause_is_named(texts, cause):
    column = columns.read(texts, None)
    assert (column.cells, cause in column.note) == (texts, True)


def test_a_stray_word_among_numbers_is_kept_and_named():
    column = columns.read(["1", "2", "3", "#DIV/0!", "n/a"], ".")
    assert (column.cells, "#DIV/0!" in column.note) == ([1, 2, 3, "#DIV/0!", None], True)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text('ab1 ,;."\n-\t', min_size=1, max_size=40).filter(str.strip))
def test_any_text_gives_tables_whose_rows_have_every_column(text):
    assert all(row.keys() == table.kinds.keys() for table in tables.read(text, "a.csv") for row in table.rows)
