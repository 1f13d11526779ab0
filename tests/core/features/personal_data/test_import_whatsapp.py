from datetime import datetime

import pytest

from core.base.errors import Fault
from core.features.personal_data.importing import Hints
from tests.core.features.personal_data.test_import_formats import zipped
from tests.support.archives import BERLIN, CASES, counts

ANDROID = """\
18/05/2024, 15:50 - Messages and calls are end-to-end encrypted. Tap to learn more.
18/05/2024, 15:51 - Bo changed the subject from "Us" to "Plan: May"
18/05/2024, 15:56 - Ada: Shopping:
milk

[18/05/2024, 09:00:00] Cy: pasted from elsewhere
18/05/2024, 15:57 - Bo: <Media omitted>
18/05/2024, 15:57 - Bo: <Без медиафайлов>
18/05/2024, 15:57 - Bo: IMG-20240518-WA0001.jpg (Datei angehängt)
The pier
18/05/2024, 15:58 - \u202a+49 151 2345\u202c: Note: at 9 <This message was edited>
18/05/2024, 15:58 - Bo: This message was deleted
18/05/2024, 15:59 - Bo: <3
18/05/2024, 15:59 - Bo: <3
"""
IOS = """\
[18.05.24, 15:50:00] Us: \u200eNachrichten und Anrufe sind Ende-zu-Ende-verschlüsselt.\r
[18.05.24, 15:56:07] Ada: Erste\nZweite\r
\u200e[18.05.24, 15:57:00] Bo: \u200eBild weggelassen\r
\u200e[18.05.24, 15:57:10] Bo: \u200e<Anhang: 00000012-PHOTO-2024-05-18-15-57-10.jpg>\r
\u200e[18.05.24, 15:57:20] Bo: Der Steg \u200e<Anhang: 00000013-PHOTO-2024-05-18-15-57-20.jpg>\r
[18.05.24, 15:58:00] ~\u202fCy: Um 9, @\u2068Ada\u2069 \u200e<Diese Nachricht wurde bearbeitet.>\r
[18.05.24, 15:58:30] Bo: \u200eDiese Nachricht wurde gelöscht.\r
[18.05.24, 15:59:00] Bo: \u200eUMFRAGE:\nTee?\n\u200eOPTION: Ja (1 Stimme)\r
"""


def times(archive):
    return [f"{at.astimezone(BERLIN):%Y-%m-%d %H:%M}" for (at,) in archive.said("at")]


def test_android(archive):
    assert archive.imports(ANDROID) == counts(5, notice=2, no_text=2, deleted=1)
    assert archive.said() == [
        ("Ada", "member", "Shopping:\nmilk\n\n[18/05/2024, 09:00:00] Cy: pasted from elsewhere"),
        ("Bo", "outside", "The pier"),
        ("+49 151 2345", "outside", "Note: at 9"),
        ("Bo", "outside", "<3"),
        ("Bo", "outside", "<3"),
    ]
    grown = ANDROID + "19/05/2024, 08:00 - Bo: Morning"
    assert archive.imports(grown.encode("utf-16")) == counts(1, 5, notice=2, no_text=2, deleted=1)


def test_ios_in_its_zip(archive):
    archive.write("A list that was sent in the chat", "export/00000014-list.txt")
    archive.write(b"\xff\xd8", "export/00000012-PHOTO.jpg")
    export = zipped(archive.write(IOS, "export/_chat.txt").parent)
    assert archive.imports(export, hints=Hints(own_name="cy")) == counts(4, notice=1, no_text=2, deleted=1)
    assert archive.said() == [
        ("Ada", "member", "Erste\nZweite"),
        ("Bo", "outside", "Der Steg"),
        ("Cy", "member", "Um 9, @Ada"),
        ("Bo", "outside", "UMFRAGE:\nTee?\nOPTION: Ja (1 Stimme)"),
    ]
    assert archive.said("at")[0] == (datetime(2024, 5, 18, 15, 56, 7, tzinfo=BERLIN),)


def test_each_locales_way_of_writing_one_time(archive):
    openings = [
        *("5/18/24, 3:56\u202fPM - ", "[5/18/24, 3:56:00\u202fPM] ", "18/05/24, 3:56 pm - ", "18-05-2024 15:56 - "),
        *("18/5/24, 3:56\u00a0p.\u00a0m. - ", "18.05.24, 3:56 nachm. - ", "[18.5.2024 klo 15.56.00] "),
        *("2024-05-18, 15:56 - ", "[2024/5/18 下午3:56:00] ", "2024. 5. 18. 오후 3:56 - ", "18/05/2024 à 15:56 - "),
        *(
            "\u200f١٨\u200f/٥\u200f/٢٠٢٤، ٣:٥٦ م - ",
            "15:56, 18/05/2024 - ",
            "18.05.24, 15:56:00: ",
            "18/5/2567 15:56 - ",
        ),
        *("18/05/2024, 3:56 in the afternoon - ", "2024-05-18 15 h 56 - ", "2024年5月18日 15:56 - "),
    ]
    for number, opening in enumerate(openings):
        assert archive.imports(f"{opening}Bo: number {number}") == counts(1), opening
    assert set(times(archive)) == {"2024-05-18 15:56"}


@pytest.mark.parametrize(
    ("stamps", "expected"),
    [
        (["5/18/24, 12:05 AM", "5/18/24, 12:05 PM"], ["2024-05-18 00:05", "2024-05-18 12:05"]),
        (["2/3/26, 9:15", "2/13/26, 9:15"], ["2026-02-03 09:15", "2026-02-13 09:15"]),
        (["2/3/26, 9:15", "1/4/26, 9:15"], ["2026-03-02 09:15", "2026-04-01 09:15"]),
        (["26/03/15 9:15", "26/03/16 9:15"], ["2026-03-15 09:15", "2026-03-16 09:15"]),
        (["15/03/26 9:15", "16/03/26 9:15"], ["2026-03-15 09:15", "2026-03-16 09:15"]),
        (["02.03.26, 9:15"], ["2026-03-02 09:15"]),
    ],
)
def test_the_chats_dates_settle_their_order(archive, stamps, expected):
    assert archive.imports("".join(f"{stamp} - Bo: Hi\n" for stamp in stamps)) == counts(len(stamps))
    assert times(archive) == expected


def test_an_ambiguous_order_is_asked_for(archive):
    chat = "2/3/26, 9:15 AM - Bo: Hi"
    with pytest.raises(Fault, match=r'"2/3/26" is ambiguous.*--dates month-first'):
        archive.imports(chat)
    assert archive.imports(archive.write(chat, "chat month-first.txt")) == counts(1)
    assert times(archive) == ["2026-02-03 09:15"]


def test_an_order_taken_from_the_layout_is_stated_and_can_be_corrected(archive):
    said = archive.imports(CASES / "whatsapp-chat.txt")
    assert said.startswith(f'{counts(2)} "02/03/2026" is ambiguous')
    assert "--dates month-first" in said
    assert times(archive) == ["2026-03-02 09:15", "2026-03-02 09:16"]
    assert archive.imports(CASES / "whatsapp-chat.txt", hints=Hints("month-first")) == counts(0, 2)
    archive.imports(CASES / "whatsapp-chat.txt")
    assert times(archive) == ["2026-02-03 09:15", "2026-02-03 09:16"]


def test_an_unknown_time_of_day_is_not_guessed(archive):
    said = archive.imports("18/05/2024, 3:56 petang - Bo: Hi\n18/05/2024, 15:57 - Bo: Again")
    assert said.startswith(f'{counts(1)} 1 left out: 1 unreadable (history, line 1: "petang" is an unknown time')
