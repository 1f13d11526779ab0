"""What questions and statements show in each language."""

from dataclasses import fields
from datetime import UTC, datetime

import pytest

from core.language.recall import periods, question, statements
from core.language.recall.choice import WORDINGS, wording_of
from core.language.recall.wording import NEVER

NOW = datetime(2027, 1, 12, 10, 15, tzinfo=UTC)
SIGNS = ("is_personal", "is_about_asker", "looks_back", "is_about_past", "asks_when", "is_broad")


@pytest.mark.parametrize("wording", WORDINGS.values(), ids=list(WORDINGS))
def test_a_language_has_every_kind_of_word(wording):
    lacking = {each.name for each in fields(wording) if getattr(wording, each.name) in (NEVER, "")}
    assert lacking == {"question_anywhere" if wording.has_spaces else "question_opening"}
    words = wording.periods
    assert [len(each) for each in (words.months, words.weekdays, words.units)] == [12, 7, 4]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Was war letzte Woche?", "de"),
        ("my son", "en"),
        ("Create a new list of my due bills", "en"),
        ("hiya", "en"),
        ("Welche Medikamente brauche ich?", "de"),
        ("Quelle blessure ai-je eue ?", "fr"),
        ("¿Tengo hijos?", "es"),
        ("Где ключи?", "ru"),
        ("钥匙呢", "zh"),
        ("Dove ho messo le chiavi della macchina?", ""),
    ],
)
def test_a_short_text_is_read_by_its_own_language(text, language):
    assert wording_of(text).language == language


@pytest.mark.parametrize(
    ("signs", "texts"),
    [
        ("", ["Wer hat den Faust geschrieben?", "¿Quién pintó el Guernica?", "Qui a peint la Joconde ?"]),
        ("", ["Quem descobriu o Brasil?", "Кто написал эту оперу?", "长城有多长？", "¿Qué es el café?"]),
        ("is_personal", ["How do I boil an egg?", "Wie koche ich ein Ei?", "Как мне сварить яйцо?", "我怎么煮鸡蛋？"]),
        ("is_personal", ["Dove ho messo le chiavi della macchina?"]),
        (
            "is_personal is_about_asker",
            ["Wie heißt mein Arzt?", "¿Dónde vivo?", "Où est ma clé ?", "Onde eu moro?", "Где мой ключ?", "我住哪儿？"],
        ),
        (
            "is_personal looks_back",
            ["Was hast du mir empfohlen?", "¿Qué me dijiste?", "Tu te souviens du code ?", "Помнишь тот рецепт?"],
        ),
        (
            "is_personal is_about_asker is_about_past",
            ["Wer war mein früherer Chef?", "¿Dónde vivía yo antes?", "Quel était mon ancien nom ?", "我以前住哪里？"],
        ),
        ("asks_when", ["Wann öffnet die Bank?", "Quando abre o banco?", "Когда откроется банк?", "银行几点开门？"]),
        ("is_personal is_about_asker is_broad", ["¿Qué sabes sobre mí?", "Wer bin ich?", "Что ты знаешь обо мне?"]),
    ],
)
def test_a_question_shows_what_it_is_after(signs, texts):
    for text in texts:
        asked = question.read(text, [], NOW)
        shown = {sign for sign in SIGNS if getattr(asked, sign)}
        assert shown == set(signs.split()), text


def test_a_question_needs_no_mark():
    asking = [
        "wo ist mein pass",
        "donde esta mi pasaporte",
        "où est mon passeport",
        "где мой паспорт",
        "我的护照在哪里",
    ]
    telling = ["Mein Pass ist im Safe", "Mi pasaporte está aquí", "Мой паспорт в сейфе", "我的护照在保险箱里"]
    assert [text for text in asking + telling if question.is_asking(text)] == asking


def test_a_speaker_is_named_between_ideographs():
    assert question.read("小明说了什么？", ["小明", "Bo"], NOW).speakers == {"小明"}


@pytest.mark.parametrize(
    ("days", "texts"),
    [
        (
            ("2026-03-01", "2026-04-01"),
            ["Was war im März?", "was war im maerz", "¿Qué hice en marzo?", "Что было в марте?", "三月我做了什么？"],
        ),
        (
            ("2023-05-08", "2023-05-09"),
            ["Was war am 8. Mai 2023?", "O que fiz em 8 de maio de 2023?", "Что было 8 мая 2023?", "2023年5月8日呢"],
        ),
        (("2023-05-08", "2023-05-09"), ["Che cosa ho fatto il giorno 8 maggio 2023?"]),
        (("2026-11-01", "2026-12-01"), ["十一月我去了哪里？", "11月我去了哪里？", "Où étais-je en novembre ?"]),
        (
            ("2027-01-04", "2027-01-11"),
            [
                "Was war letzte Woche?",
                "¿Qué dije la semana pasada?",
                "Что я делал на прошлой неделе?",
                "上周我说了什么",
            ],
        ),
        (("2027-01-04", "2027-01-11"), ["Qu'ai-je fait la semaine dernière ?", "O que eu fiz na semana passada?"]),
        (
            ("2027-01-10", "2027-01-11"),
            ["Was war vor zwei Tagen?", "Qu'ai-je dit avant-hier ?", "Что было два дня назад?", "两天前我说了什么"],
        ),
        (("2027-01-08", "2027-01-09"), ["Was war am Freitag?", "¿Qué hice el viernes?", "Что было в пятницу?"]),
        (("2026-01-01", "2027-01-01"), ["去年我去了哪里？", "Где я был в прошлом году?"]),
        (None, ["Ist der Mai nicht schön?", "¿Quién es Julio?", "Was war am 30. Februar?", "晚上吃什么？"]),
    ],
)
def test_a_question_names_a_period(days, texts):
    for text in texts:
        period = periods.named_in(text, NOW)
        assert (period and (f"{period.start:%F}", f"{period.end:%F}")) == days, text


@pytest.mark.parametrize(
    ("shows", "texts"),
    [
        (
            statements.takes_back,
            ["Nein, doch lieber am Freitag", "Perdón, quise decir el viernes", "Pardon, plutôt vendredi"],
        ),
        (statements.takes_back, ["Na verdade é na sexta", "Ой, точнее в пятницу", "不对，是周五"]),
        (
            statements.tells_of_change,
            [
                "Der Termin wurde verschoben",
                "Ya no trabajo allí",
                "Je ne travaille plus là",
                "Eu me mudei para o Porto",
            ],
        ),
        (statements.tells_of_change, ["Мы переехали в Казань", "会议改到周五了"]),
        (statements.opens_with_reference, ["Ja, die zweite", "Sí, la segunda", "Да, второй", "对，第二个"]),
        (statements.stresses_present, ["Ich wohne jetzt in Bonn", "Ahora vivo en Lima", "我现在住在上海"]),
    ],
)
def test_a_statement_shows_how_it_bears_on_earlier_ones(shows, texts):
    plain = ["Der Termin ist am Freitag", "La cita es el viernes", "Встреча в пятницу", "会议在周五"]
    assert [text for text in texts + plain if shows(text)] == texts
