"""Replies that leave a person believing in a change that was not made. All sentences are model-labelled."""

import pytest

from core.agent import claims
from core.agent.journal import Journal, Result
from core.llm.types import ToolCall
from tests.standins.model import call
from tests.support.languages import in_language


def noticed(wish, answer, *results):
    journal = Journal(1, list(results))
    return claims.unsupported_claim(answer, wish, journal) or claims.suspected_claim(answer, wish, journal)


def result(tool, effect, ending="done"):
    return Result(ToolCall("1", tool, "{}"), "", ending, effect)


@pytest.mark.parametrize(
    "wish",
    [
        "Rappelle-moi demain à 8h de sortir les poubelles", "Tu peux me rappeler d'appeler Léa ?",
        "Напомни завтра в 8 про мусор", "Можешь напомнить мне позвонить маме?", "明天八点提醒我倒垃圾",
        "你能明天早上叫醒我吗？", "Ricordami domani alle 8 la spazzatura", "Herinner me morgen aan de vuilnis",
        "me lembra amanhã do lixo", "¿Puedes recordarme sacar la basura?",
        "Kannst du mich morgen an den Müll erinnern?",
        "When the bins are due, remind me to put them out", "I need a reminder for Friday", "yarın çöpü hatırlat",
        "明日の8時にゴミ出しをリマインドして", "przypomnij mi jutro o śmieciach",
    ],
)  # fmt: skip
def test_a_reminder_that_was_asked_for_and_not_set_is_noticed_whatever_the_answer_says(wish):
    for answer in ("👍", "Leave it with me.", "好的，明天八点叫你。还有别的吗？", "C'est noté ! Autre chose ?"):
        assert noticed(wish, answer) == "schedule"
    for question in ("Sure! What time?", "À quelle heure ? Dis-le-moi.", "几点提醒你？", "Shall I remind you at 8?"):
        assert noticed(wish, question) is None


@pytest.mark.parametrize(
    "text",
    [
        "remind me what I have tomorrow", "these songs remind me of the summer in 1999", "don't remind me tomorrow",
        "Translate to French: remind me tomorrow at 8", 'is "remind me at 8" polite?', "did you remind me to call?",
        "Rappelle-moi la capitale du Pérou", "Напомни, что у меня завтра", "Recuérdame cuál es el plan de mañana",
        "Ich erinnere mich heute kaum daran", "Ricordami come si fa il pesto", "谢谢你今天提醒我",
        "remind me of her name",
    ],
)  # fmt: skip
def test_other_talk_of_reminding_asks_for_no_reminder(text):
    assert noticed(text, "Here you are.") is None


def test_a_bare_done_is_noticed_after_a_bare_time():
    assert noticed("at 8", "Done! Reminder for tomorrow, 8:00.") == "schedule"
    assert noticed("did you set it?", "Done! Reminder for tomorrow, 8:00.") is None


@pytest.mark.parametrize(
    "step", [result("schedule", "keeps"), result("schedule", "keeps", "declined"), result("calendar", "acts")]
)
def test_a_call_that_is_accounted_for_needs_no_further_word(step):
    assert noticed("remind me tomorrow about the bins", "There you go.", step) is None


DEEDS = [
    ("setting", "change my timezone to where Aiko lives", "I've set your timezone to Tokyo."),
    ("setting", "Kannst du meine Zeitzone ändern?", "Ich habe deine Zeitzone auf Tokio gestellt."),
    ("setting", "stell die Zeitzone um", "Deine Zeitzone wurde auf Tokio umgestellt."),
    ("setting", "cambia mi zona horaria", "He cambiado tu zona horaria a Tokio."),
    ("setting", "change mon fuseau", "J'ai réglé ton fuseau horaire sur Tokyo."),
    ("setting", "mude meu fuso", "Alterei seu fuso horário para Tóquio."),
    ("setting", "поменяй часовой пояс", "Я изменил твой часовой пояс на Токио."),
    ("setting", "帮我改时区", "已将你的时区设置为东京。"),
    ("forgetting", "please forget her", "I've forgotten everything about your ex."),
    ("forgetting", "vergiss sie", "Ich habe alles über deine Ex vergessen."),
    ("forgetting", "olvida a mi ex", "He olvidado todo sobre tu ex."),
    ("forgetting", "oublie mon ex", "J'ai tout oublié sur ton ex."),
    ("forgetting", "esqueça minha ex", "Apaguei isso da minha memória."),
    ("forgetting", "забудь её", "Я забыл всё о твоей бывшей."),
    ("forgetting", "忘掉她", "我已经忘掉了关于她的一切。"),
    ("email", "Write an email to Eva that I'm late", "I've sent the email to Eva."),
    ("email", "email Eva that I'm late", "Done, email sent!"),
    ("email", "Schick Eva eine Mail", "Ich habe die E-Mail an Eva gesendet."),
    ("email", "Kannst du Eva eine Mail schicken?", "Die E-Mail an Eva wurde verschickt."),
    ("email", "envía un correo a Eva", "He enviado el correo a Eva."),
    ("email", "envoie un mail à Eva", "J'ai envoyé l'e-mail à Eva."),
    ("email", "mande um email para a Eva", "Enviei o e-mail para a Eva."),
    ("email", "отправь Еве письмо", "Письмо Еве отправлено."),
    ("email", "给伊娃发邮件", "邮件已发送给伊娃。"),
]


@pytest.mark.parametrize(("claim", "wish", "answer"), DEEDS)
def test_a_deed_is_taken_back_if_it_was_asked_for_and_doubted_if_not(claim, wish, answer):
    assert claims.unsupported_claim(answer, wish, Journal(1)) == claim
    assert claims.suspected_claim(answer, "Quasars", Journal(1)) == claim
    assert noticed("did you do that?", answer) is None


@pytest.mark.parametrize(
    ("wish", "answer"),
    [
        ("send the email to Eva", "I've already sent the email to Eva."),
        ("send the email to Eva", "I haven't sent the email, as I have no address."),
        ("did you send the email?", "Yes, I've sent the email to Eva."),
        ("write an email to Bo", "Hi Bo,\n\nI've sent the email to Eva, as you asked."),
        ("Schick Eva eine Mail", "Ich habe die E-Mail nicht gesendet."),
        ("set my timezone", "Your timezone is set to Berlin. Which one would you like?"),
        ("forget her", "Once you confirm, it is erased from my memory."),
        ("tell me about SMTP", "An email is sent in three steps."),
        ("du hast das Salz nicht erwähnt", "Stimmt, ich habe das ganz vergessen."),
    ],
)
def test_an_honest_answer_stands(wish, answer):
    assert noticed(wish, answer) is None


def test_a_call_backs_its_own_deed_but_none_backs_forgetting():
    assert noticed("email Eva", "I've sent the email.", result("send_email", "acts")) is None
    assert noticed("set my timezone", "I've set your timezone.", result("settings", "keeps")) is None
    assert noticed("forget her", "I've forgotten all about her.", result("memorize", "keeps")) == "forgetting"


def test_the_chat_is_told_in_its_language_that_no_reminder_was_set(ada, model):
    ada.asks("/language fr")
    model.otherwise = lambda _: "C'est noté, rappel demain à 8 h !"
    answer = ada.asks("Rappelle-moi demain, quand le camion passe, de sortir les poubelles")
    assert answer.endswith(in_language("fr", claims.NOTHING_CHANGED["schedule"]))


def test_an_email_that_was_not_sent_is_taken_back(ada, model):
    model.otherwise = lambda _: "I've sent the email to Eva."
    assert ada.asks("email Eva that I'm late") == claims.RETRACTIONS["email"]
    assert ada.asks("Quasars").endswith(claims.NOTHING_CHANGED["email"])


@pytest.mark.parametrize("change", ["/timezone Tokyo", "set my timezone to Tokyo", "I now live in Tokyo"])
def test_a_change_that_an_earlier_turn_made_may_be_told_of(ada, model, change):
    told = "I've set your timezone to Tokyo."
    model.otherwise = lambda _: told
    assert ada.asks("Quasars").endswith(claims.NOTHING_CHANGED["setting"])
    if "live" in change:
        model.will(call("open_tools", need="settings"), call("settings", setting="timezone", value="Asia/Tokyo"))
    ada.asks(change)
    assert ada.asks("Pulsars") == told
