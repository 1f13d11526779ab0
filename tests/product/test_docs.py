"""The docs name what is public, so they must not drift from the code."""

import re
from itertools import pairwise
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from cli import config
from docs import generate
from tests.support.paths import ROOT

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.rglob("*.md"))]
MARKDOWN = MarkdownIt("commonmark").enable("table")


def relative_links(page):
    """Yield the file and the anchor of each link and image that stays in the repository."""
    for block in MARKDOWN.parse(page.read_text(encoding="utf-8")):
        for token in block.children or ():
            address = token.attrGet("href") or token.attrGet("src")
            if address and not urlsplit(address).scheme:
                path, _, anchor = unquote(address).partition("#")
                yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    """Return the anchors that GitHub gives a page's headings."""
    tokens = MARKDOWN.parse(page.read_text(encoding="utf-8"))
    headings = [text.content for opening, text in pairwise(tokens) if opening.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    return [
        (target.name, anchor)
        for target, anchor in relative_links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]


def test_every_relative_link_and_anchor_resolves():
    assert {str(page.relative_to(ROOT)): broken for page in PAGES if (broken := broken_links(page))} == {}


def test_the_index_lists_every_page():
    index = DOCS / "README.md"
    listed = {target for target, _ in relative_links(index)}
    assert set(DOCS.rglob("*.md")) - listed == {index}


def test_a_missing_page_picture_or_heading_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# What `/why` says\n\n[a](#what-why-says) [b](page.md#gone) ![c](gone.png) [d](https://example.org/x)\n\n"
        "| In a table |\n|---|\n| [e](gone.md) `[f](code.md)` |\n\n```sh\n# gone\n```\n"
    )
    assert broken_links(page) == [("page.md", "gone"), ("gone.png", ""), ("gone.md", "")]


@pytest.mark.parametrize("name", generate.PAGES)
def test_a_reference_page_says_what_the_code_does(name):
    page = (generate.REFERENCE / name).read_text(encoding="utf-8")
    assert page == generate.regenerated(name), "Run: .venv/bin/python -m docs.generate"


def test_a_setting_without_a_description_is_refused(monkeypatch):
    monkeypatch.setattr(config.schema().model_fields["voice"], "description", None)
    with pytest.raises(ValueError, match="voice needs a docstring"):
        generate.settings()


def test_every_variable_that_a_page_names_is_a_setting():
    named = {
        (page.name, variable)
        for page in PAGES
        if page.name != "CHANGELOG.md"
        for variable in re.findall(r"\bBETHINK_[A-Z]+(?:_[A-Z]+)*", page.read_text(encoding="utf-8"))
    }
    assert len(named) > 50
    known = set(map(config.variable, config.schema().model_fields))
    assert {(page, variable) for page, variable in named if variable not in known} == set()
