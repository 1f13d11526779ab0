"""Every message has a whole translation. After changing one, run `python -m tests.support.catalogs`, and translate."""

import gettext
import re
import string

import pytest

from bots.registry import PLATFORMS
from core.base.i18n import _, format_list, ngettext, speaking
from core.chat import command_prefixes
from core.features.registry import FEATURES
from tests.support import catalogs

each_language = pytest.mark.parametrize("language", catalogs.TRANSLATED)

MARKUP = re.compile(r"`[^`]+`|\*\*|\n|BETHINK_\w+")


def keys(catalog):
    return {(message.context, message.id) for message in catalog if message.id}


def names(text):
    return {name for _text, name, _spec, _conversion in string.Formatter().parse(text) if name is not None}


def commands(text):
    """Those that would be rewritten for Slack and Matrix."""
    command_prefixes.register(PLATFORMS)
    return set(re.findall(r"!([a-z]+)", command_prefixes.rewrite(text.replace("!", ""), "matrix")))


def faults(english, translated, *, may_omit=frozenset()):
    if not translated.strip():
        yield "is missing"
        return
    try:
        if not names(english) - may_omit <= names(translated) <= names(english):
            yield "has other {names}"
    except ValueError:
        yield "has a stray brace"
    if sorted(MARKUP.findall(english)) != sorted(MARKUP.findall(translated)):
        yield "has other markup or line breaks"
    if commands(english) != commands(translated):
        yield "has other commands, or one with no space around it"


@each_language
def test_the_catalog_has_the_messages_of_the_source_and_no_others(language):
    assert keys(catalogs.read(language)) == keys(catalogs.in_source())


@each_language
def test_each_translation_is_there_and_keeps_its_names_markup_and_commands(language):
    catalog = catalogs.read(language)
    form_of = gettext.c2py(catalog.plural_expr)
    found = []
    for message in filter(lambda each: each.id, catalog):
        if message.fuzzy:
            found.append(f"{message.id!r} is marked as fuzzy")
        if not message.pluralizable:
            found += [f"{message.id!r} {fault}" for fault in faults(message.id, message.string)]
            continue
        for form in range(catalog.num_plurals):
            is_only_for_one = [count for count in range(1, 200) if form_of(count) == form] == [1]
            may_omit = {"count"} if is_only_for_one else set()
            found += [
                f"{message.id!r} {fault}" for fault in faults(message.id[1], message.string[form], may_omit=may_omit)
            ]
    assert not found, "\n".join(found)


def test_a_malformed_translation_is_noticed():
    english = "Hi {name}! Try /help or `bethink setup`."
    assert not list(faults(english, english))
    for right, wrong in ((english, ""), ("{name}", "{nom}"), ("{name}", "{name"), (" /help ", "用/help看"), ("`", "")):
        assert list(faults(english, english.replace(right, wrong)))


@each_language
def test_the_commands_fit_telegrams_menu(language):
    with speaking(language):
        assert all(0 < len(_(command.summary)) <= 256 for command in FEATURES.commands.values())


@each_language
def test_counts_and_lists_follow_the_language(language):
    expected = {
        "de": ("1 Notiz", "1.200 Notizen", "a, b und c"),
        "es": ("1 nota", "1.200 notas", "a, b y c"),
        "fr": ("1 note", "1\u202f200 notes", "a, b et c"),
        "pt": ("1 nota", "1.200 notas", "a, b e c"),
        "ru": ("1 заметка", "1\xa0200 заметок", "a, b и c"),
        "zh": ("1 条笔记", "1,200 条笔记", "a、b和c"),
    }
    with speaking(language):
        counted = [ngettext("{count} note", "{count} notes", count) for count in (1, 1200)]
        assert (*counted, format_list(["a", "b", "c"])) == expected[language]
