"""A chat's language, and that Bethink's own words follow it."""

import re

import pytest

from core.base.i18n import LANGUAGES
from core.features.registry import FEATURES
from tests.standins.model import call

FAMILY = -100200300


def with_app(person, code):
    return {"from": person.user | {"language_code": code}}


def test_the_apps_language_holds_until_something_else_is_written(ada):
    assert ada.asks("/stop", **with_app(ada, "de")) == "Es läuft nichts."
    assert ada.asks("/stop", **with_app(ada, "fr")) == "Rien n’est en cours."
    ada.asks("What should I cook for dinner tonight?", **with_app(ada, "fr"))
    assert ada.asks("/stop", **with_app(ada, "fr")) == "Nothing is running."


@pytest.mark.parametrize(
    "text",
    [
        "ok thanks",
        "pasta carbonara",
        "Übersetze das bitte: The meeting was moved to the second floor because the first one is being painted",
        'Was heißt "the meeting was moved to the second floor of the building" auf Deutsch?',
    ],
)
def test_a_borrowed_word_or_a_quotation_does_not_change_it(ada, text):
    ada.asks("Was soll ich heute Abend kochen?")
    ada.asks(text)
    assert ada.asks("/stop") == "Es läuft nichts."


def test_a_choice_overrides_both_and_the_model_is_told_of_it(ada, bo, model):
    assert "Deutsch" in ada.asks("speak German")
    ada.asks("What should I cook for dinner tonight?")
    assert "They chose German" in model.requests[-1].text
    assert (ada.asks("/stop"), bo.asks("/stop")) == ("Es läuft nichts.", "Nothing is running.")
    ada.says("/language")
    ada.presses(ada.hears(), "Automatisch")
    assert ada.asks("/stop") == "Nothing is running."


def test_a_language_with_no_catalog_is_the_models_alone(ada, model):
    assert "not translated" in ada.asks("/language Italian")
    ada.asks("What should I cook for dinner tonight?")
    assert "They chose Italian" in model.requests[-1].text
    assert "don't know the language" in ada.asks("/language Elvish")


def test_a_room_goes_by_most_of_its_messages_and_has_a_choice_of_its_own(ada, bo):
    in_room, bo_in_room = ada.in_group(FAMILY), bo.in_group(FAMILY)

    def answer(person, text):
        person.mentions(text)
        return in_room.hears().text

    answer(in_room, "Was sollen wir heute Abend kochen?")
    answer(in_room, "Und was gibt es morgen zum Frühstück?")
    answer(bo_in_room, "What should we cook for dinner tonight?")
    assert answer(bo_in_room, "/stop") == "Es läuft nichts."
    answer(bo_in_room, "/language es")
    assert answer(in_room, "/stop") == "No hay nada en marcha."
    assert (ada.asks("/stop"), bo.asks("/stop")) == ("Nothing is running.", "Nothing is running.")


def test_the_model_reaches_the_same_settings(ada, model):
    model.will(call("settings", setting="timezone", value="Europe/Rome"), "Fatto.")
    assert "Europe/Rome" in ada.asks("imposta il mio fuso orario su Bergamo")
    assert "Europe/Rome" in ada.asks("/timezone")


def test_plain_words_need_no_model_and_keep_the_other_end_of_quiet_hours(ada, model):
    assert "Europe/Berlin" in ada.asks("set my timezone to Munich")
    ada.asks("/quiet 23:00-06:30")
    assert "22:00 to 06:30" in ada.asks("no messages after ten")
    assert "22:00 to 09:00" in ada.asks("no messages before nine")
    ada.asks("no quiet hours")
    assert re.search(r"21:00 to 0\d:00", ada.asks("no messages after 9pm"))
    assert "Nudges are off" in ada.asks("stop nudging me")
    assert "07:30" in ada.asks("send me a daily brief at 7:30")
    assert model.requests == []


def test_no_command_answers_in_english_in_a_russian_chat(ada):
    ada.asks("/language ru")
    english = re.compile(r"\b(the|you|your|is|are|not|here|have|nothing|and|with|of|that|this)\b", re.IGNORECASE)
    for name in sorted(FEATURES.commands.keys() - {"export", "pin", "remind"}):  # Its examples are for a grammar.
        for words in ("", " ерунда") if FEATURES.commands[name].arguments else ("",):
            ada.says(f"/{name}{words}")
            sent = ada.hears()
            assert not english.search(" ".join([sent.text, *sent.buttons])), name


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_examples_for_settings_work_as_they_are_shown(ada, model, language):
    ada.asks(f"/language {language}")
    examples = re.findall(r"^\W \W\s?(.+?)\s?\W$", ada.asks("/help"), re.MULTILINE)
    zone, quiet, speak = examples[-3:]
    assert "/" in ada.asks(zone)
    assert "22:00" in ada.asks(quiet)
    assert "/language" in ada.asks(speak)
    if language in ("en", "de", "es"):
        for reminder in examples[:2]:
            assert "2027" in ada.asks(reminder)
    assert model.requests == []


ENGLISH, GERMAN, SPANISH = "Nothing is running.", "Es läuft nichts.", "No hay nada en marcha."


@pytest.mark.parametrize(
    ("earlier", "text", "expected"),
    [
        ("What should I cook tonight?", "set my timezone to IST", ENGLISH),
        ("What should I cook tonight?", "remind me to buy pan de muerto y café con leche at 5", ENGLISH),
        ("What should I cook tonight?", "Erinnere mich in 10 Minuten an den Tee", GERMAN),
        ("What should I cook tonight?", "¡Hola!", ENGLISH),
        ("/stop", "Hallo!", GERMAN),
        ("/stop", "¡Hola!", SPANISH),
    ],
)
def test_the_words_that_ask_count_for_more_than_what_is_asked_about(ada, earlier, text, expected):
    ada.asks(earlier)
    ada.asks(text)
    assert ada.asks("/stop") == expected


def test_a_message_that_may_be_in_the_chats_language_does_not_change_it(ada):
    ada.asks("Что мне приготовить сегодня на ужин?")
    russian = ada.asks("/stop")
    ada.asks("забудь про шкафчик")  # It looks more like Ukrainian.
    assert ada.asks("/stop") == russian != ENGLISH


def test_what_is_recalled_is_captioned_in_the_chats_language(ada):
    ada.asks("/language de")
    ada.asks("/remember Meine Schwester wohnt in Köln")
    assert "12. Jan. 2027, Notiz von Ada: Meine Schwester" in ada.asks("/recall Schwester")


@pytest.mark.parametrize(
    ("language", "expected"), [("es", "cada mes el primer lunes"), ("fr", "chaque mois le premier lundi")]
)
def test_a_weekday_of_a_month_is_counted_in_words_that_fit(ada, language, expected):
    ada.asks(f"/language {language}")
    assert expected in ada.asks("/remind on the first Monday of every month at 9am to pay")
