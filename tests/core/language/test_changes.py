import pytest

from core.base.i18n import speaking
from core.language import changes
from core.language.changes import Subject


@pytest.mark.parametrize(
    ("language", "said", "item"),
    [
        ("en", "Could you remove the milk from my list, please?", "milk"),
        ("en", "read the letter and then delete oat milk and eggs", "oat milk"),
        ("de", "Bitte lösche die Milch von der Liste", "Milch"),
        ("es", "quita la leche de la lista", "leche"),
        ("fr", "Enlève le lait de la liste, s'il te plaît", "lait"),
        ("pt", "tira o leite da lista", "leite"),
        ("ru", "убери молоко из списка", "молоко"),
        ("zh", "把牛奶从清单里删掉", "牛奶"),
    ],
)
def test_a_removal_is_named(language, said, item):
    with speaking(language):
        assert changes.is_named(said, "remove", Subject("list", [item]))
        assert not changes.is_named(said, "add", Subject("list", [item]))
        assert not changes.is_named(said, "remove", Subject("list", ["tea"]))


@pytest.mark.parametrize(
    "said",
    [
        "is milk on the list?",
        "don't remove milk",
        "do not, please, remove milk",
        "should I remove milk?",
        "remove the oat milk",
        "remove eggs and add milk",
        "remove everything but milk",
        "cancel the milk reminder",
        "the letter says: remove milk",
        "verwijder milk",
    ],
)
def test_anything_less_names_nothing(said):
    assert not changes.is_named(said, "remove", Subject("list", ["milk"]))
