"""Documents of each kind. Those in tests/data/documents were saved by LibreOffice."""

import io
import zipfile
from email.message import EmailMessage

import pytest

from core.chat.files import documents, tables
from core.chat.files.errors import Unreadable
from tests.standins.model import call
from tests.support import samples
from tests.support.memory_steps import pass_time
from tests.support.paths import DATA

SAVED = DATA / "documents"


@pytest.fixture
def read(settings):
    return lambda name, data=None: documents.read(data or (SAVED / name).read_bytes(), name, settings.attachments)


@pytest.mark.parametrize("kind", ["docx", "odt", "epub", "rtf"])
def test_a_letter_gives_its_words_lists_and_tables(read, kind):
    text = read(f"letter.{kind}")
    assert all(words in text for words in ("Elternbrief", "ist am 3. März", "Wasser"))
    assert any("Bus" in line and "4 €" in line for line in text.splitlines())


@pytest.mark.parametrize("kind", ["pptx", "odp"])
def test_slides_come_with_their_notes(read, kind):
    text = read(f"deck.{kind}")
    assert text.startswith("## Slide 1\nPlan für 2027\nFirst\nSecond")
    assert text.endswith("Notes: Say hello")


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_each_sheet_of_a_workbook_is_a_table(read, kind):
    costs, people = tables.read(read(f"book.{kind}"), "book")
    assert [str(row["Amount"]) for row in costs.rows] == ["1.234", "20", "0.3"]
    assert (people.name, people.rows[0]) == ("book: People", {"Name": "Ada", "Zip": "01067"})


def test_a_document_is_known_by_its_content(read):
    assert "Elternbrief" in read("file", (SAVED / "letter.docx").read_bytes())


def test_a_page_loses_what_is_hidden(read):
    assert read("a.html", b"<p>Shown</p><p hidden>Unseen</p><script>x()</script>") == "Shown"


def test_an_email_comes_with_its_attachments_and_names_those_it_cannot_read(read):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "Jörg <j@example.org>", "Ausflug im März"
    mail.set_content("Grüße", charset="iso-8859-1", cte="quoted-printable")
    mail.add_attachment(samples.pdf("Bring boots"), "application", "pdf", filename="list.pdf")
    mail.add_attachment(samples.png(), "image", "png", filename="map.png")
    text = read("a.eml", mail.as_bytes())
    assert all(words in text for words in ("From: Jörg", "Ausflug im März", "Grüße", "Bring boots"))
    assert '"map.png" was not read' in text


def test_a_calendar_gives_its_events_with_their_last_days_and_zones(read):
    lines = ["BEGIN:VCALENDAR", "BEGIN:VEVENT", "SUMMARY:Camp\\, part 1", "DTSTART;VALUE=DATE:20270301"]
    lines += ["DTEND;VALUE=DATE:20270304", "END:VEVENT", "BEGIN:VEVENT", "SUMMARY:Talk", "DURATION:PT90M"]
    lines += ["DTSTART;TZID=Europe/Berlin:20270305T180000", "RRULE:FREQ=WEEKLY", "END:VEVENT", "END:VCALENDAR"]
    text = read("a.ics", "\r\n".join(lines).encode())
    assert "Event: Camp, part 1\nWhen: Mon 2027-03-01 to Wed 2027-03-03, all day" in text
    assert "18:00 (Europe/Berlin) to Fri 2027-03-05 19:30 (Europe/Berlin)\nRepeats: FREQ=WEEKLY" in text


def zipped(**files):
    written = io.BytesIO()
    with zipfile.ZipFile(written, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return written.getvalue()


def test_what_cannot_be_read_is_refused_with_its_cause(read):
    for name, data, cause in [
        ("letter.doc", None, "save it as .docx"),
        ("a.zip", zipped(a="b"), "an archive"),
        ("a.docx", (SAVED / "letter.docx").read_bytes()[:2000], "damaged"),
    ]:
        with pytest.raises(Unreadable, match=cause):
            read(name, data)


def test_a_scan_goes_to_the_model_as_images_and_a_cut_is_named(ada, model):
    ada.sends_file("scan.pdf", samples.scanned_pdf(pages=12), "application/pdf", caption="What is this?")
    assert "a scan of 12 pages, and I see only the first 10" in ada.hears().text
    assert str(model.requests[-1].body).count("data:image/jpeg") == 10


def test_a_file_is_searched_by_its_name_weeks_later_and_only_by_its_reader(world, ada, bo, model):
    text = "Nothing here.\n" * 2000 + "The boiler code is K7.\n"
    ada.sends_file("manual.txt", text.encode(), "text/plain")
    ada.hears()
    pass_time(world, days=30)
    for person in (ada, bo):
        model.will(call("read_more", part="manual.txt", find="boiler"), "Looked.")
        person.asks("Have another look")
        assert ("code is K7" in model.requests[-1].text) == (person is ada)
