"""Follow-ups, and the answers to them, outside English. All sentences are model-labelled."""

from datetime import date, time

import pytest

from core.features.nudges import mentions
from core.features.persona import dimensions
from core.language import upcoming
from tests.standins.model import fail
from tests.support.languages import in_language
from tests.support.memory_steps import calls_for, number_of
from tests.support.nudge_steps import live_for, live_until

TOLD = {
    "de": (
        "Am Donnerstag um zwei ist meine Prüfung",
        "Prüfung",
        "lief richtig gut",
        "Die Prüfung fällt aus",
        "hör auf",
    ),
    "es": (
        "El jueves a las dos tengo la entrevista",
        "entrevista",
        "me fue muy bien",
        "cancelaron la entrevista",
        "basta",
    ),
    "fr": (
        "Jeudi à deux heures j'ai mon entretien",
        "entretien",
        "ça s'est bien passé",
        "l'entretien est annulé",
        "arrête",
    ),
    "pt": ("Na quinta às duas tenho a minha prova", "prova", "correu muito bem", "a prova foi adiada", "pare"),
    "ru": ("В четверг в два у меня экзамен", "экзамен", "всё прошло отлично", "экзамен отменили", "хватит"),
    "zh": ("我周四下午两点有面试", "面试", "一切很顺利", "面试取消了", "别再问了"),
}


def tell_of(world, user, text, name):
    world.model.chore_answers["Consolidation"] = lambda asked: {
        "gist": "",
        "upcoming": [{"kind": "event", "name": name, "on": "2027-01-14", "hour": 14, "source": number_of(asked, name)}],
    }
    user.asks(text)
    live_for(world, hours=1)
    world.model.chore_answers["Consolidation"] = {"gist": ""}


def nudges_to(user):
    while user.unread:
        user.hears()
    return [sent for sent in user.screen if len(sent.buttons) == 3]


@pytest.mark.parametrize("language", TOLD)
def test_luck_is_wished_in_time_and_nobody_is_asked_what_they_have_told(world, ada, language):
    text, name, outcome, _, _ = TOLD[language]
    tell_of(world, ada, text, name)
    live_until(world, "14 10:30")
    assert not nudges_to(ada)
    live_until(world, "14 16:00")
    [wish] = nudges_to(ada)
    assert in_language(language, "Useful") in wish.buttons
    ada.asks(outcome)
    live_until(world, "17 12:00")
    assert nudges_to(ada) == [wish]


@pytest.mark.parametrize("language", TOLD)
def test_an_event_that_is_called_off_gets_no_nudge(world, ada, language):
    text, name, _, called_off, _ = TOLD[language]
    tell_of(world, ada, text, name)
    ada.asks(called_off)
    live_until(world, "17 12:00")
    assert not nudges_to(ada)


@pytest.mark.parametrize("language", TOLD)
def test_a_typed_stop_ends_the_nudges(world, ada, language):
    text, name, _, _, stop = TOLD[language]
    tell_of(world, ada, text, name)
    live_until(world, "14 12:00")
    assert len(nudges_to(ada)) == 1
    assert "/nudges on" in ada.asks(stop)


def test_the_model_is_told_the_chats_language_even_if_bethink_has_no_words_in_it(world, ada):
    tell_of(world, ada, "W czwartek o drugiej mam ważny egzamin", "egzamin")
    live_until(world, "14 12:00")
    assert "The chat's language: Polish." in calls_for(world, "Wording")[0].last


def test_nobody_is_wished_luck_for_a_funeral(world, ada, model):
    model.chore_answers["Wording"] = fail(500)
    tell_of(world, ada, "Am Donnerstag ist die Beerdigung meiner Oma", "Beerdigung")
    live_until(world, "14 12:00")
    assert nudges_to(ada)[0].text == in_language("de", "I'm thinking of you {when}.", when=in_language("de", "today"))


@pytest.mark.parametrize(
    "text", ["hoffentlich lief es gut", "espero que me vaya bien", "надеюсь, сдал", "希望一切顺利"]
)
def test_a_hope_is_no_outcome(text):
    assert not mentions.tells_outcome(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Bitte keine Witze mehr", "too playful"),
        ("deja de preguntar tanto", "too curious"),
        ("je suis très triste", "feeling"),
        ("kkkk", "laughter"),
        ("это не смешно", "too playful"),
        ("别再问了", "too curious"),
        ("Wie hoch ist das Matterhorn?", None),
    ],
)
def test_feedback_on_its_manner_is_heard(text, cause):
    assert dimensions.feedback_in(text) == cause


@pytest.mark.parametrize(
    "text",
    [
        "Ich habe am Donnerstag um 14 Uhr ein Vorstellungsgespräch.",
        "mi entrevista es el jueves a las 2",
        "J’ai un entretien jeudi à 14h !",
        "na quinta-feira às 14h tenho uma prova",
        "Волнуюсь. В четверг в 14:00 у меня собеседование",
        "我周四下午2点有个面试。",
    ],
)
def test_a_plain_sentence_tells_of_an_event(text):
    [told] = upcoming.events_in(text, date(2027, 1, 12))
    assert (told.day, told.time) == (date(2027, 1, 14), time(14))


@pytest.mark.parametrize(
    "text",
    [
        "Ich muss morgen für meine Prüfung lernen",
        "Ich habe morgen keine Prüfung",
        "Meine Prüfung ist am Dienstag",
        "Meine Prüfung ist schwer",
        "Übersetze: Meine Prüfung ist morgen",
        "¿mi examen es mañana?",
        "si tengo examen mañana",
        "в четверг у меня был экзамен",
        "我上周四有个面试",
    ],
)
def test_what_is_not_plainly_ahead_is_left_to_the_model(text):
    assert not list(upcoming.events_in(text, date(2027, 1, 12)))


def test_an_event_is_followed_up_though_the_model_finds_nothing(world, ada):
    ada.asks("Meine Fahrprüfung ist am Donnerstag")
    live_until(world, "14 12:00")
    assert len(nudges_to(ada)) == 1
