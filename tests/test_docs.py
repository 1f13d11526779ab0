"""The docs name what is public, so they must not drift from the code."""

import re
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt

from cli import config
from core.settings import Settings
from core.skills.catalogue import COMMANDS
from core.tuning import Table

ROOT = Path(__file__).parents[1]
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


def test_a_missing_page_picture_or_heading_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# What `/why` says\n\n[a](#what-why-says) [b](page.md#gone) ![c](gone.png) [d](https://example.org/x)\n\n"
        "| In a table |\n|---|\n| [e](gone.md) `[f](code.md)` |\n\n```sh\n# gone\n```\n"
    )
    assert broken_links(page) == [("page.md", "gone"), ("gone.png", ""), ("gone.md", "")]


def test_the_commands_page_is_the_command_table():
    rows = [line for line in (DOCS / "reference/commands.md").read_text().splitlines() if line.startswith("| `/")]
    assert rows == [f"| `{command.usage.replace('|', chr(92) + '|')}` | {command.summary} |" for command in COMMANDS]


def test_the_settings_page_names_every_setting_and_no_other(settings):
    public = {
        config.variable(name) for name in Settings.model_fields if not isinstance(getattr(settings, name), Table | dict)
    }
    public.remove("BETHINK_LEFT_OUT")
    first_cells = "".join(re.findall(r"^\| (`.*?) \|", (DOCS / "reference/settings.md").read_text(), re.MULTILINE))
    assert set(re.findall(r"`(\w+)`", first_cells)) == public
