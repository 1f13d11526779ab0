"""What counts as a secret, how it is hidden and shown, and what asks for one."""

import pytest

from core.base.text import literal
from core.people.secrets import detection, masking
from core.people.secrets import requests as secret_requests
from core.people.secrets.masking import PLACEHOLDER, Mask
from tests.support.paths import DATA

LABELLED = [line.split("\t") for line in (DATA / "secrets.tsv").read_text(encoding="utf-8").splitlines()[1:]]
PRIVATE_KEY = "b3BlbnNzaC1rZXktdjEAAAAABG5vbmUAAAAEbm9uZQ\nQyNTUxOQAAACDq8x1u7Rk3mZp0aWx5c2VjcmV0a2V5"


def hidden(text, *values):
    return PLACEHOLDER.sub("#", Mask(frozenset(values), "salt").hide(text))


@pytest.mark.parametrize(("secret", "text"), LABELLED)
def test_the_secret_is_found_and_nothing_else(secret, text):
    assert [found.value for found in detection.find(text)] == ([secret] if secret else [])


def test_a_private_key_is_hidden_even_in_an_excerpt():
    [found] = detection.find(f"-----BEGIN OPENSSH PRIVATE KEY-----\n{PRIVATE_KEY}\n-----END OPENSSH PRIVATE KEY-----")
    assert found.value == PRIVATE_KEY
    assert hidden(f"key {' '.join(PRIVATE_KEY.split())[:60]}…", found.value) == "key # #…"


def test_a_bare_answer_is_a_secret_after_a_question_for_one():
    assert detection.find_answer("What is the wifi password?", "hunter22")
    assert not detection.find_answer("What is the wifi password?", "thanks")
    assert not detection.find_answer("Which room is it?", "b1204")


@pytest.mark.parametrize(
    ("text", "value", "shown"),
    [
        ("Got it, **Hunter22**.", "hunter22", "Got it, **#**."),
        (literal("it is a*b_[9]"), "a*b_[9]", "it is #"),
        ("so Summer2026 it is", "Summer2026!", "so # it is"),
        ("the password is hunt…", "hunter22", "the password is #…"),
        ("card 4111-1111-1111-1111", "4111 1111 1111 1111", "card #"),
        ("好的mao12345记住了", "mao12345", "好的#记住了"),
        ("44710 steps, and 4471", "4471", "44710 steps, and #"),
        ("Tue 12 Jan 2027, 2027-01-12: 2027", "2027", "Tue 12 Jan 2027, 2027-01-12: #"),
        ("[4471] Ada: 4471", "4471", "[4471] Ada: #"),
    ],
)
def test_a_known_secret_is_hidden_in_any_spelling(text, value, shown):
    assert hidden(text, value) == shown


def test_a_secret_is_never_put_into_a_link():
    values = {"0a1b2c": "hunter22"}
    assert masking.reveal("It is [secret 0a1b2c].", values) == "It is `hunter22`."
    assert masking.reveal("It is [secret ffffff].", values) == "It is [secret ffffff]."
    link = "[here](https://example.org/?q=[secret 0a1b2c])"
    assert masking.reveal(link, values) == f"{link}\n\nSecret 0a1b2c: `hunter22`"


def answers(question, statement):
    [found] = detection.find(statement)
    wanted = secret_requests.read(question)
    return bool(
        wanted and wanted.is_answered_by(secret_requests.subject_of(statement.replace(found.value, " "), found.kind))
    )


@pytest.mark.parametrize(
    ("question", "statement"),
    [
        ("what's my wifi password?", "My Wi-Fi password is hunter22"),
        ("What was the password for the wifi again", "My wifi password is hunter22"),
        ("wifi password?", "Mein WLAN-Passwort ist Sonne123"),
        ("what is the code for the gate?", "The gate code is 4471"),
        ("tell me my PIN", "my PIN is 8832"),
        ("Wie lautet mein WLAN-Passwort?", "Mein WLAN-Passwort ist Sonne123"),
        ("Kannst du mir mein WLAN-Passwort sagen?", "Mein WLAN-Passwort ist Sonne123"),
        ("¿me dices la contraseña del wifi?", "la contraseña del wifi es gato2024"),
        ("Quel était mon mot de passe déjà ?", "mon mot de passe est Soleil75"),
        ("подскажи пароль от вайфая", "пароль от wifi Zima2024"),
        ("Wie ist der Türcode?", "Der Türcode ist 7391"),
        ("¿Cuál es mi contraseña del wifi?", "Mi contraseña del wifi es gato2024"),
        ("Quel est mon mot de passe wifi ?", "Mon mot de passe wifi est Soleil!75"),
        ("Qual é a senha do wifi?", "A senha do wifi é praia2025"),
        ("Qual è la mia password del wifi?", "La mia password del wifi è Gatto#77"),
        ("Wat is mijn wifi wachtwoord?", "Mijn wifi wachtwoord is fiets1234"),
        ("Jakie jest moje hasło do wifi?", "Moje hasło do wifi to Kotek2020"),
        ("Wifi şifrem ne?", "Wifi şifrem kedi1923"),
        ("Какой у меня пароль от wifi?", "Мой пароль от wifi Zima2024"),
        ("Який мій пароль від wifi?", "Мій пароль від wifi: Kyiv1991"),
        ("我的wifi密码是什么？", "我的wifi密码是mao12345"),
        ("Wi-Fiのパスワードは何ですか？", "Wi-Fiのパスワードはsakura2024です"),
        ("와이파이 비밀번호가 뭐야?", "와이파이 비밀번호는 seoul1988입니다"),
        ("ما هي كلمة المرور للواي فاي؟", "كلمة المرور للواي فاي هي qamar2023"),
        ("मेरा वाईफाई पासवर्ड क्या है?", "मेरा वाईफाई पासवर्ड chai1947 है"),
    ],
)
def test_a_request_is_answered_by_its_statement(question, statement):
    assert answers(question, statement)


@pytest.mark.parametrize(
    "question",
    [
        "what's my bank password?",
        "How do I change my wifi password?",
        "Is my wifi password strong?",
        "what is a password?",
        "what's my wifi password and the weather?",
        "I forgot my wifi password",
        "what's my PIN?",
        "Wie ändere ich mein WLAN-Passwort?",
        "Was ist ein Passwort?",
        "¿Qué es una contraseña?",
        "o que é uma senha?",
        "什么是密码？",
    ],
)
def test_other_questions_are_left_to_the_model(question):
    assert not answers(question, "My wifi password is hunter22")


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("my passwords: netflix nfx88213, spotify spo77123", ["nfx88213", "spo77123"]),
        ("Passwords:\nbank: otter551\nmail: heron662\n\nFlight BA2490", ["otter551", "heron662"]),
        ("my old password was oldpw111 and the new one is newpw222", ["oldpw111", "newpw222"]),
        ("the door code was 4471. It's now 9920.", ["4471", "9920"]),
        ("user: ada\npass: multi551", ["multi551"]),
        ("my password is hunter22 and my flight is BA2490", ["hunter22"]),
    ],
)
def test_each_secret_under_one_label_is_found(text, values):
    assert [found.value for found in detection.find(text)] == values
