"""Recall in other languages than English, and across two."""

import json

import pytest

from core.memory import search_terms
from core.memory.forgetting import word_forms
from tests.support.archives import jsonl, row
from tests.support.memory_steps import forgets
from tests.support.waiting import eventually

BY_WORDS = {"BETHINK_EMBEDDING_MODEL": "none"}


def tells(world, *texts):
    world.model.otherwise = lambda _: "Hm."
    for text in texts:
        world.ada.asks(text)
        world.clock.advance(days=2)


def prompt_for(world, question):
    world.ada.asks("/new")
    world.ada.asks(question)
    return world.model.requests[-1].last


@pytest.mark.parametrize(
    ("fact", "other", "question", "unrelated"),
    [
        ("Ich spiele Geige", "Der Drucker ist kaputt", "Welches Instrument kann ich?", "Wie hoch ist der Mond?"),
        ("Toco el violín", "La impresora está rota", "¿Qué instrumento tengo?", "¿Cuál es la capital de Perú?"),
        ("Я играю на скрипке", "Принтер сломался", "Какой у меня инструмент?", "Какая столица у Перу?"),
        ("我会拉小提琴", "打印机坏了", "我有什么乐器？", "秘鲁的首都是哪里？"),
        ("Ich spiele gern Klavier", "The printer is broken", "Which instrument do I know?", "How far is Mars?"),
        ("I play the violin", "The printer is broken", "Какой у меня инструмент?", "Какая столица у Перу?"),
    ],
)
def test_a_fact_asked_about_in_other_words_reaches_the_model_alone(world, fact, other, question, unrelated):
    tells(world, "Η βροχή σταμάτησε", fact, other)
    prompt = prompt_for(world, question)
    assert (fact in prompt, other in prompt) == (True, False)
    assert fact not in prompt_for(world, unrelated)


def test_words_are_found_in_their_other_forms(stopped):
    world = stopped.start(**BY_WORDS)
    said = {
        "Haus": "Wir haben uns zwei Häuser angesehen",
        "Wo ist die Strasse?": "Die Straßen sind gesperrt",
        "Katze": "Katzen gefüttert",
        "cancion": "Me encantan las canciones de cuna",
        "cheval": "Nous avons vu des chevaux",
        "елка": "Ёлку поставили в углу",
        "Köln": "My train to Koln was late",
        "cafe": "The café on the corner shut",
        "Schlüssel": "The plumber rang. Er kommt mit den Schlüsseln und der Rechnung",
    }
    tells(world, *said.values())
    for query, text in said.items():
        assert text in world.ada.asks(f"/recall {query}").splitlines()[0], query


def test_a_stop_word_matches_nothing(stopped):
    world = stopped.start(**BY_WORDS)
    tells(world, "Das ist der Mantel von meiner Tante")
    assert "Mantel" not in prompt_for(world, "Was ist das Gegenteil von meiner Meinung?")
    assert "Mantel" in prompt_for(world, "Wo sind meine Mäntel?")


def test_a_language_that_the_server_lacks_goes_by_whole_words(archive):
    with archive.database.transaction() as tx:
        assert tx.value("SELECT stems_in('Hunde', 'klingon')") == []
        assert "paszportu" in search_terms.read(tx, "Gdzie jest zdjęcie do mojego paszportu?").terms


@pytest.mark.parametrize(
    ("words", "text", "has_them"),
    [
        ("die Katze", "Meine Katzen sind krank", True),
        ("Muller", "Frau Müller hat angerufen", True),
        ("Müller", "Mrs Muller rang", True),
        ("Strasse", "Ich wohne in der Straße dort", True),
        ("ежик", "Мы кормим ёжика", True),
        ("cancion", "Odio esas canciones", True),
        ("alquilar", "Ayer alquilamos el piso", True),
        ("hospital", "Os hospitais da cidade estão cheios", True),
        ("viagens", "A minha viagem foi cara", True),
        ("casa", "En todo caso estoy casado", False),
        ("corn", "Corner shop", False),
        ("son birthday", "Birthday party Friday", False),
        ("the", "the end", False),
    ],
)
def test_forgetting_matches_inflected_and_unaccented_forms(archive, words, text, has_them):
    with archive.database.transaction() as tx:
        assert word_forms.found_in(tx, [text], words) == [has_them]


def test_forgetting_takes_the_stems_and_the_vectors(world, ada):
    ada.asks("/language en")
    tells(world, "Мою няню зовут Варвара. " * 30)
    eventually(lambda: world.count("passage_sketches"))
    assert "rus:варвар" in world.dump()
    forgets(ada, "/forget няня")
    world.settle()
    assert "варвар" not in world.dump().lower()
    assert world.count("passage_sketches") == world.count("message_vectors") == 0


def test_a_sentence_that_shares_only_small_words_is_not_forgotten(world, ada):
    ada.asks("/language en")
    ada.asks("Ich habe eine Nanny aus Wien. Ich habe eine Geige.")
    forgets(ada, "/forget Nanny")
    assert world.rows("SELECT text FROM memories WHERE kind = 'note'") == [("Ich habe eine Geige.",)]


def test_what_waited_for_the_model_is_embedded_once_it_is_here(stopped, tmp_path):
    world = stopped.start(BETHINK_MULTILINGUAL_MODEL=str(tmp_path))
    tells(world, "Я играю на скрипке", "I keep bees")
    eventually(lambda: world.count("message_vectors") == 4)
    assert world.count("message_vectors WHERE embedder = 'awaited'") == 1
    assert "скрипке" in world.ada.asks("/recall скрипка")
    assert "bees" in world.ada.asks("/recall honey")
    world.start(BETHINK_MULTILINGUAL_MODEL=None)
    eventually(lambda: not world.count("message_vectors WHERE embedder = 'awaited'"))
    assert "скрипке" in world.ada.asks("/recall violin")


def test_an_import_is_found_by_meaning_when_the_command_returns(program):
    texts = ["Ich spiele seit Jahren Geige", "Der Drucker ist schon wieder kaputt", "Mañana lloverá en toda la costa"]
    rows = (row(text, id=f"m{day}", at=f"2026-05-0{day}T12:00:00Z") for day, text in enumerate(texts, 1))
    (program.folder / "chat.jsonl").write_text(jsonl(*rows))
    assert program.run("import", "chat.jsonl").returncode == 0
    typed = jsonl({"query": "musical instrument"}, {"query": "принтер"}, {"query": "Regenwetter"})
    lines = program.run("recall", "--jsonl", "--limit", "1", typed=typed).stdout.splitlines()
    assert [json.loads(line)["hits"][0]["id"] for line in lines] == ["m1", "m2", "m3"]


def test_a_model_that_cannot_be_fetched_leaves_words_and_is_reported(program):
    (empty := program.folder / "empty").mkdir()
    program.variables |= {"BETHINK_MULTILINGUAL_MODEL": empty}
    assert "ok     languages" in program.run("doctor").stdout
    (program.folder / "chat.jsonl").write_text(jsonl(row("Я играю на скрипке")))
    imported = program.run("import", "chat.jsonl")
    assert (imported.returncode, "by its words alone" in imported.stderr) == (0, True)
    assert "скрипке" in program.run("recall", "скрипка").stdout
    assert "What is not English is searched by words alone" in program.run("doctor").stdout
