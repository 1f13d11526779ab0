"""Remembering, forgetting, rules and secrets outside English. All sentences are model-labelled."""

import pytest

from core.features.knowledge.intents import MemoryRequest, read


@pytest.mark.parametrize(
    ("remember", "show", "forget", "word"),
    [
        ("Merk dir: mein Kater heißt Zorro", "Was weißt du über mich?", "Vergiss meinen Kater", "Zorro"),
        ("Recuerda que mi gato se llama Zorro", "¿Qué sabes de mí?", "olvida lo de mi gato", "Zorro"),
        ("Retiens que mon chat s’appelle Zorro", "Que sais-tu de moi ?", "oublie mon chat", "Zorro"),
        ("Lembre-se de que meu gato se chama Zorro", "O que você sabe sobre mim?", "esqueça o meu gato", "Zorro"),
        ("Запомни, что моего кота зовут Зорро", "Что ты обо мне знаешь?", "забудь про моего кота", "Зорро"),
        ("请记住我的小猫叫佐罗", "你知道我什么？", "忘掉我的小猫", "佐罗"),
    ],
)
def test_something_is_kept_shown_and_forgotten_with_no_model(world, ada, model, remember, show, forget, word):
    assert word in ada.asks(remember)
    assert word in ada.asks(show)
    ada.says(forget)
    question = ada.hears()
    assert word in question.text
    ada.presses(question, next(iter(question.buttons)))
    world.settle()
    assert word not in world.dump()
    assert not model.requests


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Ab jetzt antworte auf Englisch", "Antworte ab sofort immer auf Deutsch"),
        ("A partir de ahora, llámame Capitana", "de ahora en adelante llámame Ada"),
        ("Désormais, réponds en anglais", "réponds toujours en français"),
        ("A partir de agora me chame de Capitã", "sempre me chame de Ada"),
        ("Всегда отвечай по-английски", "отныне отвечай на русском"),
        ("以后叫我船长", "从现在开始，叫我艾达"),
    ],
)
def test_a_rule_is_kept_and_a_later_one_on_the_same_matter_takes_its_place(ada, model, first, second):
    assert "1. " in ada.asks(first)
    listed = ada.asks(second)
    assert (second[-2:] in listed, "2. " in listed, model.requests) == (True, False, [])


@pytest.mark.parametrize(
    ("text", "verb", "words"),
    [
        ("Vergiss nicht, dass ich vegan bin", "remember", "ich bin vegan"),
        ("Merk dir, dass meine Schwester Anna in Köln wohnt", "remember", "meine Schwester Anna wohnt in Köln"),
        ("Merk dir, dass meine Schwester Anna heißt.", "remember", "meine Schwester heißt Anna."),
        ("Merk dir: dass ich um 6 aufstehen muss", "remember", "ich muss um 6 aufstehen"),
        ("Denk dran, dass Jonas keine Pilze mag", "remember", "Jonas mag keine Pilze"),
        ("Merk dir, dass ich um 6 aufstehe", "remember", "Es stimmt, dass ich um 6 aufstehe"),
        ("Merk dir, dass ich Tee mag und Kaffee hasse", "remember", "Es stimmt, dass ich Tee mag und Kaffee hasse"),
        ("Merk dir, dass mein Freund aus Ulm Arzt ist", "remember", "Es stimmt, dass mein Freund aus Ulm Arzt ist"),
        ("Acuérdate de que mi hermana vive en Lugo", "remember", "mi hermana vive en Lugo"),
        ("Retiens qu'Anna habite à Lyon", "remember", "Anna habite à Lyon"),
        ("No olvides que soy vegana", "remember", "soy vegana"),
        ("N'oublie pas que je suis végane", "remember", "je suis végane"),
        ("não esqueça que sou vegana", "remember", "sou vegana"),
        ("не забудь, что я веган", "remember", "я веган"),
        ("别忘了我对花生过敏", "remember", "我对花生过敏"),
        ("Vergiss bitte, dass ich nicht rauche", "forget", "ich nicht rauche"),
        ("Vergiss, was ich gerade gesagt habe", "forget", "was ich gerade gesagt habe"),
        ("vergiss alles, was du über Marco weißt", "forget", "Marco"),
        ("oublie tout ce que je t'ai dit sur Marco !", "forget", "Marco"),
        ("забудь, что я только что сказала", "forget", "что я только что сказала"),
        ("把我的地址忘掉吧。", "forget", "我的地址"),
    ],
)
def test_a_request_is_read(text, verb, words):
    assert read(text) == MemoryRequest(verb, words)


@pytest.mark.parametrize(
    "text",
    [
        "Vergiss nicht, Milch zu kaufen", "vergiss meinen Geburtstag nicht", "Vergiss es", "Merk dir das!",
        "Merk dir, dass ich vegan bin, und schlag mir ein Essen vor", "Ab jetzt fahre ich mit dem Rad",
        "no olvides comprar pan", "olvidé mi contraseña", "olvídalo", "¿Recuerda que fuimos a Roma?",
        "recuérdame que compre pan", "n'oublie pas mon anniversaire", "oublie pas le pain", "esqueci minha senha",
        "não esqueça meu aniversário", "lembra que fomos a Roma?", "не забудь купить хлеб", "я забыл мой пароль",
        "запомни, что я веган, и предложи ужин", "别忘了买牛奶", "别忘了我们要买牛奶", "忘记我的密码了", "我把钥匙忘了",
        "记住单词的方法", "记住明天八点提醒我", "以后我骑车上班", "别把我的生日忘掉",
    ],
)  # fmt: skip
def test_an_ordinary_message_is_left_to_the_model(text):
    assert read(text) is None


@pytest.mark.parametrize(
    ("statement", "question", "secret"),
    [
        ("Merk dir, dass mein WLAN-Passwort Apfelbaum ist", "Wie lautet mein WLAN-Passwort?", "Apfelbaum"),
        ("mi contraseña del banco es mariposa", "¿cuál era mi contraseña del banco?", "mariposa"),
        ("le code wifi est Soleil75", "c'est quoi le code wifi ?", "Soleil75"),
        ("a senha do cartão é 4471", "qual a senha do cartão?", "4471"),
        ("мой пароль солнышко", "какой мой пароль?", "солнышко"),
        ("我的密码是芝麻开门", "我的密码是什么？", "芝麻开门"),
    ],
)
def test_a_secret_is_kept_from_the_model_and_shown_when_asked_for(ada, model, statement, question, secret):
    ada.asks(statement)
    own_turn = len(model.requests)
    ada.asks("Quasars")
    assert secret in ada.asks(question)
    assert model.requests[-1].last.endswith("Quasars")
    assert not any(secret in request.text for request in model.requests[own_turn:])
