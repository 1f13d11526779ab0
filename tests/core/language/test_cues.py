"""Small talk, yes and no, and what a message points at, in each language. All sentences are model-labelled."""

import dataclasses
import time
from collections.abc import Mapping
from datetime import timedelta

import pytest

from core.agent import claims
from core.agent.journal import Journal
from core.base.i18n import LANGUAGES, speaking
from core.features.knowledge import intents
from core.features.nudges import mentions, responses
from core.features.persona import dimensions
from core.language import cues, patterns, social, tool_phrases, yes_no
from core.language.claims import Claims
from core.language.feedback import Feedback
from core.language.follow_ups import FollowUps
from core.language.memory_requests import MemoryRequests
from core.language.secrets import SecretWords
from core.language.upcoming import UpcomingWords
from core.people.secrets import detection
from tests.support.languages import in_language

SUBJECTS = (cues.Cues, social.Social, yes_no.YesNo, Claims, Feedback, FollowUps, MemoryRequests)


@pytest.mark.parametrize("subject", [*SUBJECTS, SecretWords, tool_phrases.ToolPhrases, UpcomingWords])
def test_every_language_of_bethinks_own_has_words_on_every_subject_and_they_compile(subject):
    assert set(LANGUAGES) - {"en"} <= set(subject.by_language())
    for words in subject.all():
        for value in (each for each in dataclasses.asdict(words).values() if not callable(each)):
            several = value.values() if isinstance(value, Mapping) else value
            for pattern in [value] if isinstance(value, str) else several:
                patterns.compiled(pattern)


@pytest.mark.parametrize(
    ("language", "greeting", "thanks", "farewell"),
    [
        ("de", "Guten Morgen!", "Super, vielen Dank", "Tschüss, bis morgen"),
        ("es", "¡Hola, buenos dias!", "muchas gracias por tu ayuda", "hasta luego"),
        ("fr", "Bonjour !", "merci beaucoup", "à bientôt"),
        ("pt", "oi, bom dia", "muito obrigada", "tchau"),
        ("ru", "Привет)", "спасибо большое", "ну, до завтра"),
        ("zh", "你好！", "好的，謝謝你", "晚安。"),
    ],
)
def test_small_talk_costs_no_model_call_and_is_answered_in_the_chats_language(
    ada, model, language, greeting, thanks, farewell
):
    ada.asks(f"/language {language}")
    assert ada.asks(farewell) == in_language(language, "Until next time!")
    assert ada.asks(greeting).startswith(in_language(language, "Hi {name}!", name="Ada"))
    ada.says(thanks)
    assert ada.asks("bye") == in_language(language, "Until next time!")
    assert not model.requests


@pytest.mark.parametrize(
    ("language", "text", "kind"),
    [
        ("en", "danke", "thanks"),
        ("it", "grazie mille", "thanks"),
        ("ja", "ありがとうございます", "thanks"),
        ("pt", "legal", "thanks"),
        ("en", "legal", None),
        ("en", "show", None),
        ("nl", "hallo", None),
        ("de", "nein danke", None),
        ("de", "Danke, und wie wird das Wetter?", None),
        ("de", "bis morgen um acht", None),
        ("es", "buenas noches", None),
        ("es", "gracias a Dios", None),
        ("fr", "merci de fermer la porte", None),
        ("ru", "пока не знаю", None),
        ("zh", "你好吗", None),
        ("zh", "谢谢用英语怎么说", None),
    ],
)
def test_only_what_is_social_from_end_to_end_counts(language, text, kind):
    assert social.kind_of(text, language) == kind


def test_ok_after_a_question_with_a_wide_mark_is_its_answer(ada, model):
    model.will("要我再详细说说吗？", "好，是这样的。")
    ada.asks("天空为什么是蓝色的")
    assert ada.asks("好的") == "好，是这样的。"


@pytest.mark.parametrize(
    ("language", "answer", "texts"),
    [
        ("de", "yes", ["ja", "Ja, bitte!", "ja, schick sie ab", "ok", "👍🏽"]),
        ("de", "no", ["nein, lieber nicht", "bitte nicht", "nein danke", "👎"]),
        ("de", None, ["ja, aber an Eva", "ja?", "ja morgen", "bitte", "vielleicht", ""]),
        ("es", "yes", ["sí", "si, por favor", "¡Claro que sí!", "vale"]),
        ("es", "no", ["no", "claro que no", "no lo envíes"]),
        ("es", None, ["si quieres", "no sé", "¿sí?"]),
        ("fr", "yes", ["oui", "Oui, vas-y !", "d’accord"]),
        ("fr", "no", ["non merci", "surtout pas", "n'envoie pas"]),
        ("pt", "yes", ["sim", "pode enviar"]),
        ("pt", "no", ["não", "nao pode", "não envie"]),
        ("ru", "yes", ["да", "Да, отправляй"]),
        ("ru", "no", ["нет", "да нет", "не отправляй"]),
        ("ru", None, ["да нет, наверное"]),
        ("zh", "yes", ["好的", "是的，发吧。", "可以"]),
        ("zh", "no", ["不", "不要发", "不可以", "算了吧", "不用了，谢谢"]),
        ("zh", None, ["可以吗", "好像不对", "对不起"]),
        ("zh", "unclear", ["好不好", "是不是"]),
        ("en", "yes", ["ja", "sim", "да", "evet", "はい", "tak", "так", "sì, va bene"]),
        ("en", "no", ["nee", "hayır", "ні", "いいえ", "don't do it"]),
        ("en", "unclear", ["yes no", "yeah, no"]),
        ("pl", "yes", ["tak", "tak, proszę"]),
        ("pl", "unclear", ["no", "ja"]),
        ("id", "unclear", ["tak"]),
    ],
)
def test_only_a_whole_and_plain_answer_is_yes_or_no(language, answer, texts):
    assert {text: yes_no.read(text, language) for text in texts} == dict.fromkeys(texts, answer)


@pytest.mark.parametrize(
    ("language", "correction", "undo", "second", "dangling", "follow_up", "fresh"),
    [
        ("de", "Nein, ich meinte Dienstag", "mach das rückgängig", "die zweite", "mach das", "und im Winter?",
         "Wie hoch ist das Matterhorn?"),
        ("es", "No, quise decir el martes", "deshazlo", "la segunda", "arréglalo", "¿y en invierno?",
         "¿Cuál es la capital de Perú?"),
        ("fr", "Non, ce n’est pas ça", "annule ça", "le deuxième", "corrige ça", "et en hiver ?",
         "Quelle est la capitale du Pérou ?"),
        ("pt", "não, isso está errado", "desfaz isso", "o segundo", "corrige isso", "e no inverno?",
         "Qual é a capital do Peru?"),
        ("ru", "Нет, я имела в виду вторник", "отмени это", "второй вариант", "исправь это", "а зимой?",
         "Какая столица у Перу?"),
        ("zh", "不对，我说的是周二", "撤销", "第二个", "解释一下这个", "冬天呢？", "秘鲁的首都是什么？"),
    ],
)  # fmt: skip
def test_a_messages_place_in_the_talk_is_read(language, correction, undo, second, dangling, follow_up, fresh):
    with speaking(language):
        for is_so, text in [
            (cues.is_correction, correction),
            (cues.is_undo, undo),
            (cues.is_dangling, dangling),
            (cues.refers_to_history, follow_up),
        ]:
            assert (is_so(text), is_so(fresh)) == (True, False), text
        assert (cues.option_chosen(second), cues.option_chosen(fresh)) == (1, None)
        assert cues.is_question(fresh)


def test_a_message_in_a_language_with_no_cues_may_refer_to_anything():
    assert cues.refers_to_history("Kun je dat nog een keer uitleggen")
    assert cues.may_speak_of_self("Waar kan ik met mijn dochter heen?")
    assert not cues.may_speak_of_self("Wie hoch ist das Matterhorn?")


def test_undo_takes_back_a_change_to_a_list_with_no_model(ada, model):
    ada.asks("add milk to the shopping list"), ada.asks("add eggs to the shopping list")
    ada.asks("rückgängig")
    shown = ada.asks("/list shopping")
    assert ("milk" in shown, "eggs" in shown, model.requests) == (True, False, [])


@pytest.mark.parametrize(
    "text", ["Steuer für 90 Minuten", "impuestos durante 90 minutos", "impôts pendant 90 minutes", "报税90分钟"]
)
def test_a_length_of_time_is_cut_from_its_subject(text):
    subject, length = cues.split_duration(text)
    assert (len(subject.split()), "90" in subject, length) == (1, False, timedelta(minutes=90))


@pytest.mark.parametrize("run", ["ja ", "ha", "de la ", "не ", "提醒", "请", "a", " ", "passwort ", "erinnerung "])
def test_no_pattern_is_slow_on_a_long_run(run):
    readers = [
        intents.read, cues.refers_to_history, cues.mentions_reminding, cues.asks_about_self, tool_phrases.tools_in,
        dimensions.feedback_in, mentions.tells_outcome, responses.response_in, social.kind_of, detection.find,
        lambda text: claims.unsupported_claim(text, text, Journal(1)),
    ]  # fmt: skip
    for read in readers:
        read(run)
    started = time.process_time()
    for opening in ("", "vergiss mein ", "把", "记住", "запомни, что ", "ich habe die Erinnerung "):
        for read in readers:
            read(opening + run * (4000 // len(run)))
    assert time.process_time() - started < 3
