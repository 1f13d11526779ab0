"""The messages in the source, and the catalogs that translate them.

`python -m tests.support.catalogs` adds new messages to each catalog, untranslated, and drops those that are gone.
"""

from functools import cache

from babel.messages import Catalog, pofile
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_file

from core.base.i18n import ENGLISH, LANGUAGES
from core.features.registry import FEATURES
from tests.support.paths import ROOT

TRANSLATED = [language for language in LANGUAGES if language != ENGLISH]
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
        if "base.i18n" not in path.read_text():
            continue
        for line, message, comments, context in extract_from_file(
            "python", path, DEFAULT_KEYWORDS, ["Translators:"], strip_comment_tags=True
        ):
            catalog.add(
                message, locations=[(str(path.relative_to(ROOT)), line)], auto_comments=comments, context=context
            )
    for tool in FEATURES.tools.values():
        catalog.add(tool.summary, auto_comments=["What a tool does, in /tools."])
    return catalog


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
