"""Bytes become the same text wherever they arrive."""

import os

import pytest

from core.base.text import decode_lines
from core.chat.files import documents
from core.features.vault.blocks import BlockLine, Page
from tests.support.archives import CASES

SAVED = [
    ("Привет, купи молоко и хлеб", "cp1251"),
    ("Привет, купи молоко и хлеб", "koi8-r"),
    ("今天天气很好，我们去公园散步", "gb18030"),
    ("今天天氣很好，我們去公園散步", "big5"),
    ("こんにちは、元気ですか", "shift_jis"),
    ("Příliš žluťoučký kůň", "cp1250"),
    ("Grüße aus Köln, it’s done", "cp1252"),
    ("Grüße 😀", "utf-8"),
    ("Grüße 😀", "utf-8-sig"),
    ("Grüße 😀", "utf-16"),
]


@pytest.mark.parametrize(("text", "encoding"), SAVED)
def test_a_file_a_page_and_a_pipe_agree(settings, text, encoding):
    data = f"{text}\r\n".encode(encoding)
    assert documents.read(data, "a.txt", settings.attachments) == text
    assert Page(data).theirs == f"{text}\n"
    reading, writing = os.pipe()
    os.write(writing, data), os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        assert list(decode_lines(pipe)) == [f"{text}\n"]


@pytest.mark.parametrize(("text", "encoding"), SAVED)
def test_a_page_keeps_its_bytes_and_knows_its_own_lines(text, encoding):
    data = f"{text}\n".encode(encoding)
    written = Page(data).rewritten([BlockLine("- [ ] Café ☕ мир", "r1")])
    assert written.startswith(data)
    assert Page(written).theirs.strip() == text
    assert [found.ref for found in Page(written).found] == ["r1"]


def test_a_block_in_windows_1252_is_still_known():
    written = Page("Très bien\n".encode()).rewritten([BlockLine("- [ ] Crème", "r1")]).decode()
    page = Page(written.replace("Crème\n", "Crème\nGrüße für Jörg\n").encode("cp1252"))
    assert [(found.ref, found.below) for found in page.found] == [("r1", ["Grüße für Jörg\n"])]


def test_a_late_letter_decides_the_encoding(settings):
    text = "plain words " * 20_000 + "Grüße aus Köln"
    for encoding in ("utf-8", "cp1252"):
        assert documents.read(text.encode(encoding), "a.txt", settings.attachments) == text


def test_a_cyrillic_table_and_a_calendar_folded_inside_a_letter(settings):
    def read(name):
        return documents.read((CASES / name).read_bytes(), name, settings.attachments)

    assert read("csv-windows-1251.csv") == "Товар;Цена\nМолоко;1,20\nХлеб;0,90"
    assert "Event: Frühstück bei Jörg\n" in read("ics-fold-inside-letter.ics")
    assert "das Café an der Brücke" in read("ics-fold-inside-letter.ics")


def test_a_stray_nul_or_old_line_endings_do_no_harm(settings):
    assert documents.read(b"Short\0 note", "a.txt", settings.attachments) == "Short note"
    assert documents.read(b"BEGIN:VCARD\rFN:In\r es", "a.vcf", settings.attachments) == "BEGIN:VCARD\nFN:Ines"
