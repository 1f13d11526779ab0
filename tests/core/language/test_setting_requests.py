"""Plain words for a person's settings. The sentences are model-written."""

import pytest

from core.language.setting_requests import read
from core.language.time.zones import find_zone_in_any_language

SAYINGS = {
    "quiet 22:00-": [
        "no messages after ten",
        "No messages after 10pm, please.",
        "please don't message me after 22:00",
        "keine Nachrichten nach zehn",
        "ab 22 Uhr bitte keine Nachrichten mehr",
        "nada de mensajes después de las diez",
        "no me escribas despues de las 10 de la noche",
        "pas de messages après 22h",
        "nada de mensagens depois das dez",
        "не пиши мне после десяти вечера",
        "никаких сообщений после 22:00",
        "晚上十点以后不要给我发消息",
    ],
    "quiet 01:00-": ["no messages after one", "no nudges after 1 a.m."],
    "quiet 00:00-": [
        "no messages after midnight",
        "no messages after twelve",
        "no messages after 12 at night",
        "no me escribas después de las 12 de la noche",
        "晚上12点以后别打扰我",
        "no messages after 12am",
    ],
    "quiet 02:00-": ["no messages after 2 at night", "не пиши мне после двух ночи"],
    "quiet -12:00": [
        "no messages before 12",
        "keine Nachrichten vor 12",
        "no me escribas antes de las 12",
        "no me escribas antes de las 12 de la mañana",
        "no messages before noon",
        "pas de messages avant midi",
        "sem mensagens antes do meio-dia",
        "中午之前别打扰我",
    ],
    "quiet -09:00": ["No messages before 9.", "Could you be quiet before 9?"],
    "quiet 14:00-16:00": ["don't disturb me between 2 and 4pm", "no me molestes de 2 a 4 de la tarde"],
    "quiet 12:00-14:00": ["keine Nachrichten von 12 bis 14 Uhr", "no messages from 12 to 2pm"],
    "quiet 20:00-09:00": ["Ruhezeit von 20 bis 9 Uhr"],
    "quiet 00:00-08:00": ["no messages from 12 to 8"],
    "brief 15:00": ["give me a briefing at 3pm"],
    "brief 12:00": ["daily brief at 12"],
    "language fr": [
        "Can you speak French from now on?",
        "Could you please speak French?",
        "Kannst du ab jetzt Französisch sprechen?",
        "¿Puedes hablarme en francés?",
        "Can you set my language to French?",
    ],
    "quiet -08:30": ["don't text me before 8:30", "keine Nachrichten vor 8.30 Uhr", "pas de messages avant 8h30"],
    "quiet 23:00-07:00": [
        "don't disturb me between eleven and seven",
        "set my quiet hours to 11pm-7am",
        "no messages after 11 or before 7",
        "Ruhezeit von 23 bis 7 Uhr",
        "no me molestes entre las once y las siete",
        "не беспокой меня с 23 до 7",
        "晚上11点到早上7点别打扰我",
    ],
    "quiet 09:00-17:00": ["no messages from 9am to 5pm", "no messages between 9 and 5", "quiet hours 09:00-17:00"],
    "quiet 13:00-15:00": ["no messages between 1pm and 3", "keine Nachrichten zwischen 13 und 15 Uhr"],
    "quiet off": ["turn off my quiet hours", "keine Ruhezeiten mehr"],
    "language de": [
        "speak German",
        "Can you speak German with me?",
        "reply in German from now on",
        "Sprich bitte Deutsch mit mir!",
        "habla alemán",
        "parle allemand",
        "fale alemão",
        "говори по-немецки",
        "请说德语",
    ],
    "language it": ["speak italiano", "set my language to Italian"],
    "language zh": ["说中文", "speak Mandarin"],
    "timezone": ["what's my timezone?", "我的时区是什么？"],
    "nudges off": ["stop nudging me", "don't message me first", "schreib mir nicht mehr von dir aus"],
    "nudges less": ["fewer nudges please", "пиши мне реже"],
    "nudges on": ["turn nudges back on"],
    "brief 07:30": ["send me a daily brief at 7:30", "schick mir jeden Morgen um 7:30 ein Briefing"],
    "brief off": ["stop the daily brief", "desactiva el resumen diario"],
    "home": ["make this my home chat"],
}


@pytest.mark.parametrize(("line", "text"), [(line, text) for line, texts in SAYINGS.items() for text in texts])
def test_a_request_becomes_its_command(line, text):
    wanted = read(text)
    assert f"{wanted.command} {wanted.words}".strip() == line


@pytest.mark.parametrize(
    ("text", "zone"),
    [
        ("set my timezone to Munich", "Europe/Berlin"),
        ("Change my time zone to America/New_York, please", "America/New_York"),
        ("Can you set my timezone to Tokyo?", "Asia/Tokyo"),
        ("my timezone is UTC+2", "Etc/GMT-2"),
        ("stell meine Zeitzone auf Wien", "Europe/Vienna"),
        ("cambia mi zona horaria a Nueva York", "America/New_York"),
        ("mets mon fuseau horaire sur Londres", "Europe/London"),
        ("mude meu fuso horário para Lisboa", "Europe/Lisbon"),
        ("мой часовой пояс — Москва", "Europe/Moscow"),
        ("поменяй часовой пояс на Москву", "Europe/Moscow"),
        ("把时区设为北京时间", "Asia/Shanghai"),
        ("meine Zeitzone ist Deutschland", "Europe/Berlin"),
    ],
)
def test_a_zone_is_found_by_its_name_in_any_language(text, zone):
    assert find_zone_in_any_language(read(text).words).key == zone


@pytest.mark.parametrize(
    "text",
    [
        "do you speak German?",
        "I speak German",
        "answer in German",
        "speak up",
        "talk to me",
        "talk to me in private",
        "say thank you in German",
        "no messages after the meeting",
        "I got no messages after ten",
        "no messages after ten and remind me to call Bo",
        "no messages after 25",
        "I moved to Munich",
        "what is the timezone of Munich?",
        "Ich spreche Deutsch",
        "habla más despacio",
        "说吧",
    ],
)
def test_other_talk_changes_no_setting(text):
    assert read(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "Can you speak French?", "can you speak french", "Kannst du Spanisch sprechen?", "Habla inglés?",
        "¿Puedes hablar inglés?", "fala inglês?", "pode falar inglês", "Peux-tu parler anglais ?", "说英语？",
        "Sprechen Sie Deutsch?", "No messages before 9?", "Keine Nachrichten nach 20 Uhr?", "¿sin toques", "no nudges?",
        "my timezone is Tokyo?", "не беспокой меня с 23 до 7?",
    ],
)  # fmt: skip
def test_a_question_changes_no_setting(text):
    assert read(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "don't disturb me between 2 and 4", "no me molestes de 2 a 4", "keine Nachrichten zwischen 7 und 9",
        "no messages between 11 and 5", "no messages from 12 to 2", "no messages from 8pm to 9",
        "no messages before 2", "no messages after 3", "give me a briefing at 3", "Briefing um 5",
    ],
)  # fmt: skip
def test_an_hour_that_could_be_in_either_half_of_the_day_is_not_guessed(text):
    assert read(text) is None
