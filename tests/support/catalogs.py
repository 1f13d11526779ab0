"""The messages in the source, and the catalogs that translate them.

`python -m tests.support.catalogs` adds new messages to each catalog, untranslated, and drops those that are gone.
"""

import ast
from functools import cache

from babel.messages import Catalog, pofile

from core.base.i18n import ENGLISH, LANGUAGES
from core.features.registry import FEATURES
from tests.support.paths import ROOT

TRANSLATED = [language for language in LANGUAGES if language != ENGLISH]
_HINT = "# Translators: "
_HEADER = "# Bethink's own words in {language}. They are model-translated, and corrections are welcome."


def path_of(language):
    return ROOT / "configs" / "locales" / f"{language}.po"


def read(language):
    with path_of(language).open("rb") as file:
        return pofile.read_po(file, locale=language, abort_invalid=True)


@cache
def in_source():
    catalog = Catalog()
    for path in sorted(path for folder in ("bots", "cli", "core", "web") for path in (ROOT / folder).rglob("*.py")):
        if "base.i18n" in (source := path.read_text()):
            for line, context, message, hints in _messages(source):
                place = (str(path.relative_to(ROOT)), line)
                catalog.add(message, locations=[place], auto_comments=hints, context=context)
    for tool in (*FEATURES.tools.values(), *(each.tool for each in FEATURES.builtin_tools)):
        catalog.add(tool.summary, auto_comments=["What a tool does, in /tools and on its cards."])
    return catalog


def _messages(source):
    """Babel's own extractor misses a call inside an f-string, or among another's values."""
    lines = source.splitlines()
    for call in ast.walk(ast.parse(source)):
        name = isinstance(call, ast.Call) and getattr(call.func, "id", None)
        if name not in ("_", "N_", "ngettext", "pgettext"):
            continue
        above = lines[max(call.lineno - 3, 0) : call.lineno - 1]
        hints = [line.partition(_HINT)[2] for line in above if _HINT in line]
        match name, call.args:
            case "ngettext", [ast.Constant(singular), ast.Constant(plural), *_]:
                yield call.lineno, None, (singular, plural), hints
            case "pgettext", [ast.Constant(context), ast.Constant(message)]:
                yield call.lineno, context, message, hints
            case (("_" | "N_"), [ast.Constant(message)]):
                yield call.lineno, None, message, hints


def write(language, old):
    new = Catalog(language, project="Bethink", fuzzy=False)
    for message in filter(lambda each: each.id, in_source()):
        known = old.get(message.id, message.context)
        is_same = known is not None and known.id == message.id
        blank = ("",) * new.num_plurals if message.pluralizable else ""
        new.add(
            message.id,
            known.string if is_same else blank,
            auto_comments=message.auto_comments,
            context=message.context,
        )
    entries = pofile.generate_po(new, omit_header=True, width=120, sort_by="message")
    header = {
        "Language": language,
        "Content-Type": "text/plain; charset=utf-8",
        "Plural-Forms": new.plural_forms,
    }
    lines = [_HEADER.format(language=new.locale.english_name), 'msgid ""', 'msgstr ""']
    lines += [f'"{name}: {value}\\n"' for name, value in header.items()]
    body = "".join(entry for entry in entries if not entry.startswith("#, "))
    path_of(language).write_text("\n".join(lines) + "\n\n" + body.rstrip() + "\n")


if __name__ == "__main__":
    for each in TRANSLATED:
        write(each, read(each))
