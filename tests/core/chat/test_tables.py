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


def amounts(table, heading="Betrag"):
    return [row[heading] for row in table.rows]


@pytest.mark.parametrize("between", [0, 1, 1000])
@pytest.mark.parametrize("later", ["Monitor", 'Monitor 27"', '"Monitor"', '"Monitor', '"Zwei\nZeilen"'])
def test_a_stray_quote_loses_no_row_and_is_named(later, between):
    usual = "01.01.2026;REWE;Einkauf;-1,00\n"
    text = f'Tag;Wer;Was;Betrag\n{usual * 1000}02.01.2026;Hirsch;"Essen;-9,00\n{usual * between}'
    (table,) = tables.read(f"{text}03.01.2026;Laden;{later};-5,00\n{usual}", "a.csv")
    assert (len(table.rows), sum(amounts(table))) == (1003 + between, -1015 - between)
    assert "stray quote was ignored in: 02.01.2026 | Hirsch" in table.describe()


@pytest.mark.parametrize("row", ['"B";"Essen;"-9,00"', '"B";"Monitor 27"";"-9,00"', '"B";"Essen";"-9,00'])
def test_a_stray_quote_among_quoted_cells_loses_no_amount(row):
    (table,) = tables.read(f'"Wer";"Was";"Betrag"\n"A";"x";"-1,00"\n{row}\n"C";"y";"-2,00"\n', "a.csv")
    assert amounts(table) == [-1, -9, -2]


@pytest.mark.parametrize("cell", ["Flat 2\n12, High St", "a, b\nc, d\ne, f\ng, h", "one\n\ntwo"])
def test_a_quoted_cell_keeps_its_lines(cell):
    (table,) = tables.read(f'No,Note,Sum\n1,x,4\n2,"{cell}",5\n3,y,6\n', "a.csv")
    assert amounts(table, "Note") == ["x", cell, "y"]


def test_a_quote_that_may_hide_rows_is_named():
    (table,) = tables.read('Name,Item\nAda,"Desk\nBo,Screen 27"\nCy,Lamp\n', "a.csv")
    assert "stray quote may hide" in table.describe()


@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize("titles", [1, 5, 9])
def test_title_rows_with_decimal_commas_do_not_outvote_a_few_payments(titles, gap):
    text = "Anfangssaldo;1.000,00\n" * titles + gap + "Tag;Wer;Betrag\n" + "02.01.2026;REWE;-3,50\n" * 3
    (table,) = tables.read(text, "a.csv")
    assert amounts(table) == [D("-3.5")] * 3


def test_semicolons_within_cells_do_not_outvote_commas():
    assert amounts(tables.read("Name,Sizes,Count\nA,1;2,5\nB,3;4,6\n", "a.csv")[0], "Count") == [5, 6]


TWO_ACCOUNTS = """\
;
"Umsätze Girokonto";"Zeitraum: 30 Tage";
"Neuer Kontostand";"1.234,56 EUR";

"Buchungstag";"Vorgang";"Text";"Betrag";
"02.01.2026";"Lastschrift";"REWE";"-23,45";
"03.01.2026";"Gutschrift";"Lohn";"2.000,00";

"Alter Kontostand";"-741,99 EUR";

"Umsätze Visa-Karte";"Zeitraum: 30 Tage";
"Neuer Kontostand";"-9,00 EUR";

"Buchungstag";"Umsatztag";"Vorgang";"Text";"Betrag";
"05.01.2026";"04.01.2026";"Visa";"Kino";"-9,00";
"""


@pytest.mark.parametrize("text", [TWO_ACCOUNTS, TWO_ACCOUNTS.replace("\n\n", "\n")])
def test_a_section_with_its_own_headings_is_another_table(text):
    giro, visa = tables.read(text, "a.csv")
    assert (amounts(giro), amounts(visa)) == ([D("-23.45"), 2000], [-9])
    assert "'a.csv, part 2'" in giro.describe()


def test_a_payment_without_date_or_amount_begins_no_table():
    usual = "02.01.2026;REWE;-3,50\n" * 3
    (table,) = tables.read(f"Tag;Wer;Betrag\n{usual}offen;Kino;vorgemerkt\n{usual}", "a.csv")
    assert len(table.rows) == 7


@pytest.mark.parametrize("label", ["Kontostand", "Neuer Kontostand", "Saldo laut Auszug"])
def test_a_balance_as_full_as_a_payment_is_left_out(label):
    text = "Tag;Wer;Soll;Haben;Währung\n02.01.2026;REWE;12,30;;EUR\n03.01.2026;Firma;;2.000,00;EUR\n"
    (table,) = tables.read(f"{text}{label};31.01.2026;;1.987,70;EUR", "a.csv")
    assert (amounts(table, "Haben"), table.kinds["Tag"]) == ([None, 2000], "date")
    assert f"Left out as no data: {label}" in table.describe()


def test_a_shop_that_is_named_like_a_total_stays_and_a_row_that_adds_up_goes():
    text = "Shop,Note,Sum\nA,x,1.00\nB,y,2.00\nTotal Energies,,50.00\nC,z,4.00\nD,z,5.00\nSum Up Cafe,,3.00\n"
    (table,) = tables.read(f"{text}Total spending,,65.00\n", "a.csv")
    assert amounts(table, "Sum") == [1, 2, 50, 4, 5, 3]
    assert "may be totals: Total Energies" in table.describe()


def test_one_word_among_many_equal_amounts_leaves_them_numbers():
    column = columns.read(["-1,00"] * 2000 + ["vorgemerkt"], ",")
    assert (column.kind, "vorgemerkt" in column.note) == ("Decimal", True)


def test_a_column_of_as_many_words_as_numbers_says_why_it_is_text():
    column = columns.read(["1", "open", "2", "later"], ".")
    assert (column.kind, "'open'" in column.note) == ("text", True)


@pytest.mark.parametrize(
    ("text", "is_table"),
    [
        (STATEMENT, True),
        ("Day\tSum\n2026-01-02\t4.50", True),
        ("2026-01-02 10:00:00,123 INFO started\n" * 5, False),
        ("Dear Ada, hello\nWe met in May, 2025\nIt rained, and we left.\nYours, Bo", False),
    ],
)
def test_plain_text_is_a_table_only_with_headings_above_values(text, is_table):
    assert tables.is_table(text, "a.txt") == is_table
