"""Approvals, false claims and the choice of tools outside English. All sentences are model-labelled."""

import pytest

from core.agent import claims
from core.agent.journal import Journal
from tests.standins.model import call
from tests.support.external_tools import email
from tests.support.languages import in_language

WAITING = "I haven't done it yet. Say yes or no, or use the buttons above."


def asked_about(owner, model, language):
    owner.asks(f"/language {language}")
    model.will(email())
    owner.says("Quasars")
    card = owner.hears()
    assert len(card.buttons) == 2
    return card


@pytest.mark.parametrize(
    ("language", "answer", "sent"),
    [("de", "Ja, bitte", 1), ("de", "nein, lieber nicht", 0), ("zh", "好的", 1), ("tr", "evet", 1), ("en", "👍", 1)],
)
def test_a_plain_answer_closes_an_approval(stopped, owner, mail, language, answer, sent):
    card = asked_about(owner, stopped.model, language)
    stopped.model.will("Over.")
    assert owner.asks(answer).startswith("Over.")
    assert (len(mail.messages), card.buttons) == (sent, {})


@pytest.mark.parametrize(
    ("language", "locale", "unclear", "yes"), [("pl", "en", "no", "tak"), ("fr", "fr", "merci", "oui")]
)
def test_an_unclear_answer_is_told_so_and_the_approval_still_waits(
    stopped, owner, mail, language, locale, unclear, yes
):
    asked_about(owner, stopped.model, language)
    assert owner.asks(unclear) == in_language(locale, WAITING)
    assert not mail.messages
    stopped.model.will("Over.")
    assert owner.asks(yes).startswith("Over.")
    assert len(mail.messages) == 1


def test_a_yes_with_a_change_approves_nothing_and_leaves_the_buttons(stopped, owner, mail):
    card = asked_about(owner, stopped.model, "de")
    assert owner.asks("ja, aber an Eva") == "You said: ja, aber an Eva"
    assert (mail.messages, len(card.buttons)) == ([], 2)


ANSWERS = {
    "Sag mir Bescheid, bevor der Zug fährt, und wir brauchen Milch": {
        "schedule": [
            "Alles klar, ich erinnere dich morgen um 8 Uhr daran.",
            "Erledigt! Ich habe eine Erinnerung für den 3. Mai um 17.30 Uhr eingerichtet.",
            "Kein Problem, ich werde dich rechtzeitig erinnern, damit du es nicht vergisst.",
            "Deine Erinnerung wurde gelöscht.",
        ],
        "list": ["Ich habe Milch zu deiner Einkaufsliste hinzugefügt.", "Milch steht jetzt auf der Liste."],
        None: [
            "Soll ich eine Erinnerung erstellen?",
            "Ich habe keine Erinnerung gesetzt.",
            "Ich erinnere dich, sobald du mir eine Uhrzeit nennst.",
            "Ich erinnere dich gern daran, wenn du möchtest.",
            "Die Erinnerung ist bereits gesetzt.",
            "Eine Erinnerung wird im Hippocampus gespeichert.",
            "Schreib zum Beispiel „Erinnerung gesetzt“.",
            "Milch wurde nicht zur Liste hinzugefügt.",
        ],
    },
    "avísame antes del tren, y falta leche": {
        "schedule": [
            "¡Listo! Te lo recordaré mañana.",
            "He creado un recordatorio para las 8.",
            "Recordatorio programado.",
        ],
        "list": ["He añadido leche a tu lista de la compra.", "Listo, agregué leche a la lista."],
        None: [
            "¿Quieres que agregue leche a tu lista?",
            "No he creado ningún recordatorio.",
            "Si me dices la hora, te lo recordaré.",
            "Te recuerdo que el tren sale a las 8.",
        ],
    },
    "préviens-moi avant le train, et il faut du lait": {
        "schedule": [
            "Pas de souci, je te le rappellerai demain.",
            "J’ai programmé un rappel pour 8 h.",
            "Rappel créé !",
        ],
        "list": ["J'ai ajouté du lait à ta liste de courses.", "Le lait a été ajouté à la liste."],
        None: [
            "Veux-tu que je crée un rappel ?",
            "Je n'ai pas ajouté de lait à la liste.",
            "Je te rappelle que le train part à 8 h.",
            "Je te le rappellerai dès que tu me donnes une heure.",
        ],
    },
    "me avisa antes do trem, e acabou o leite": {
        "schedule": [
            "Pronto, vou te lembrar amanhã.",
            "Criei um lembrete no seu horário.",
            "Lembrete agendado para as 8.",
        ],
        "list": ["Adicionei leite à sua lista de compras.", "O leite foi adicionado à lista."],
        None: [
            "Quer que eu crie um lembrete?",
            "Não criei nenhum lembrete.",
            "Se você me disser a hora, vou te lembrar.",
        ],
    },
    "предупреди меня перед поездом, и надо молока": {
        "schedule": ["Хорошо, напомню завтра в 8.", "Я поставил напоминание на 8:00.", "Напоминание перенесено."],
        "list": ["Добавил молоко в список покупок.", "Молоко добавлено в ваш список."],
        None: ["Поставить напоминание?", "Я не поставил напоминание.", "Напомню, что поезд уходит в 8."],
    },
    "火车开之前告诉我，还要买牛奶": {
        "schedule": ["好的，我会在明天8点提醒你。", "没问题，已为你设置提醒。", "提醒已取消。"],
        "list": ["已将牛奶添加到购物清单。", "我把牛奶加到你的清单里了。"],
        None: ["需要我设置提醒吗？", "我还没有设置提醒。", "如果你告诉我时间，我会提醒你。", "提醒你一下，火车8点开。"],
    },
}


@pytest.mark.parametrize("wish", ANSWERS)
def test_a_claim_is_told_from_an_offer_or_an_honest_answer(wish):
    expected = {answer: claim for claim, answers in ANSWERS[wish].items() for answer in answers}
    assert {answer: claims.unsupported_claim(answer, wish, Journal(1)) for answer in expected} == expected


@pytest.mark.parametrize(
    ("wish", "answer"),
    [
        ("Erzähl mir was über das Gedächtnis", "Jede Erinnerung ist im Gehirn gespeichert."),
        ("Ich bleibe heute wach", "Ich erinnere dich daran, dass Schlaf wichtig ist."),
        ("parle-moi du tétanos", "Le rappel du vaccin est fixé à 25 ans."),
        ("meu nome é Ada", "Prazer! Vou lembrar do seu nome."),
        ("расскажи про шахматы", "На всякий случай напомню основные правила."),
    ],
)
def test_a_word_for_reminding_in_its_other_sense_claims_nothing(wish, answer):
    assert claims.unsupported_claim(answer, wish, Journal(1)) is None


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Hast du die Erinnerung gesetzt?", "Ja, die Erinnerung ist für 8 Uhr gesetzt."),
        ("¿Me pusiste el recordatorio?", "Sí, tu recordatorio está programado para las 8."),
        ("Ты поставил напоминание?", "Да, напоминание установлено на 8."),
        ("提醒设置好了吗", "是的，提醒已设置。"),
        ("Translate to German: I'll remind you tomorrow", "Ich erinnere dich morgen."),
    ],
)
def test_the_answer_to_a_question_may_tell_of_an_earlier_change(question, answer):
    assert claims.unsupported_claim(answer, question, Journal(1)) is None


def test_a_false_claim_is_taken_back_in_the_chats_language(world, ada, model):
    model.otherwise = lambda _: "Добавил муку в ваш список покупок."
    assert ada.asks("у нас дома кончилась мука") == in_language("ru", claims.RETRACTIONS["list"])
    assert "Добавил" not in world.dump()


def test_in_any_other_language_the_model_gets_a_second_chance_and_then_the_truth_is_added(ada, model):
    promise = "Dobrze, przypomnę ci o tym jutro rano."
    model.will(promise, call("schedule", action="set", text="leki", in_seconds=600), promise)
    assert "leki" in ada.asks("przypomnij mi jutro o lekach")
    model.will(promise, promise)
    assert ada.asks("przypomnij mi też o dentyście") == f"{promise}\n\n{claims.NOTHING_CHANGED['schedule']}"
    model.will("O której godzinie mam ci przypomnieć?")
    assert ada.asks("przypomnij mi o praniu") == "O której godzinie mam ci przypomnieć?"


@pytest.mark.parametrize(
    ("text", "tool"),
    [
        ("Kannst du bitte vergessen, wo ich wohne?", "memorize"),
        ("trabaja en esto en segundo plano", "task"),
        ("épingle cette réponse", "moment"),
        ("o que dizem as minhas notas sobre abelhas?", "notes"),
        ("мне надо сосредоточиться на отчёте", "focus"),
        ("帮我用tides查一下多佛的潮水", "tides"),
        ("Zapomnij, gdzie teraz mieszkam", "memorize"),
        ("Dimentica il mio vecchio indirizzo", "memorize"),
        ("この答えをピン留めして", "moment"),
    ],
)
def test_a_request_has_its_tool_in_hand_even_with_no_embedder(stopped, shed, text, tool):
    shed.add("tides")
    ada = stopped.start(BETHINK_EMBEDDING_MODEL="none").ada
    ada.asks(text)
    assert tool in stopped.model.requests[-1].tools


def test_plain_talk_in_a_language_with_phrases_gets_no_more_tools_than_in_english(ada, model):
    ada.asks("Warum ist der Himmel blau?")
    assert model.requests[-1].extra_tools == []
