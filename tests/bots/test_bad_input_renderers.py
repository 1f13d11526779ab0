"""Whatever a model writes, each platform gets messages that it takes. telegram/test_rendering.py has Telegram's."""

import re
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bots.common.markup import Span, Styled, flatten
from bots.common.split import split, utf16_length
from bots.matrix import render as matrix
from bots.slack import render as slack
from bots.telegram import render as telegram
from bots.terminal.screen import Pipe
from core.base.replies import Reply
from core.base.text import storable
from tests.standins import slack_rules, telegram_rules
from tests.support.odd_text import NESTED, RIGHT_TO_LEFT, made_of, seeded

PIECES = [
    *("**", "*", "_", "~~", "`", "```", "\n", "\n\n", " ", "> ", "- ", "1. ", "# ", "|a|b|\n|-|-|\n", "\\", "[", "]("),
    *(
        "[a](https://example.org)",
        "https://example.org/",
        "![](x)",
        "[a](javascript:b)",
        "<script>",
        "<!here>",
        "@room",
    ),
    *("&#0;", "&#xD800;", "&#27;", "&nbsp;", "\x1b[2J", "word", "😀", RIGHT_TO_LEFT),
]
markdown = made_of(PIECES, times=(1, 1, 1, 1, 1, 2, 3, 200), most=12).map(storable)
SHOWN_BY_CLIENTS = re.compile(
    r"p|br|hr|div|a|strong|em|del|code|pre|blockquote|[uo]l|li|h[1-6]|t(able|head|body|[rhd])"
)


def letters(*texts):
    return "".join("".join(texts).split())


class Checked(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.open = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        assert SHOWN_BY_CLIENTS.fullmatch(tag)
        assert dict(attrs).get("href", "https://").startswith(("http://", "https://"))
        self.open.append(tag)

    def handle_endtag(self, tag):
        while self.open[-1] == "br" != tag:
            self.open.pop()
        assert self.open.pop() == tag


def check_slack(text):
    bodies = slack.render(Reply(text))
    for body in bodies:
        params = {"text": body.fallback(), "blocks": body.blocks()}
        slack_rules.check_message(params, longest=4000)
        assert not slack_rules.pings(params)
        assert slack.Body.model_validate_json(body.model_dump_json()) == body
    assert letters(*(slack_rules.shown(body.blocks()) for body in bodies)) == (letters(flatten(text).text) or "…")


def check_matrix(text):
    bodies = matrix.render(Reply(text))
    for body in bodies:
        assert body.fits
        assert body.plain.strip()
        assert set(Checked(body.html).open) <= {"br"}
        assert not re.search(r"@room\b", body.content()["body"])
    shown = iter(letters(*(body.plain for body in bodies)))
    assert all(letter in shown for letter in letters(flatten(text).text))  # Addresses are spelt out in between.


def check_telegram(text):
    bodies = telegram.render(Reply(text))
    for body in bodies:
        telegram_rules.check_message({"text": body.styled.text, "entities": [e.to_dict() for e in body.entities()]})
    assert letters(*(body.styled.text for body in bodies)) == (letters(flatten(text).text) or "…")


@pytest.mark.parametrize("check", [check_slack, check_matrix, check_telegram])
@seeded(40)
@given(text=markdown)
def test_any_markdown_is_taken_with_nothing_lost(check, text):
    check(text)


@pytest.mark.parametrize("check", [check_slack, check_matrix, check_telegram])
def test_deep_nesting_and_long_addresses_are_taken_with_nothing_lost(check):
    address = "https://example.org/" + "a" * 14_000
    for text in *NESTED.values(), address, f"[a]({address})", f"[{'a **b** ' * 30}]({address[:900]})", "<!" * 1400:
        check(text)


@seeded(30)
@given(text=markdown)
def test_nothing_that_is_printed_can_drive_a_terminal(capsys, text):
    Pipe().show(flatten(text))
    assert not re.search(r"[\0\a\b\r\x1b\x80-\x9f]", capsys.readouterr().out)


@pytest.mark.parametrize(
    "text", ["*a* " + "[" * 50_000, "*a* " * 12_000, "|a" * 300 + "|\n" + "|-" * 300 + "|\n" + "a\n" * 300], ids=len
)
def test_markup_that_would_take_seconds_to_parse_is_shown_as_written(text):
    assert flatten(text) == Styled(text)


@seeded(100)
@given(
    made_of(["a", "word ", ". ", "\n", "\n\n", "😀", "👩‍👩‍👧"], times=(1, 3, 20), most=8).map(storable),
    st.lists(st.integers(0, 200), unique=True).map(sorted),
    st.integers(2, 40),
    st.integers(1, 4),
)
def test_the_splitter_keeps_its_limits_and_every_letter_in_its_style(text, edges, units, max_spans):
    pairs = zip(edges[::2], edges[1::2], strict=False)
    whole = Styled(text, tuple(Span("pre", start, end) for start, end in pairs if end <= len(text)))
    parts = split(whole, units=units, max_spans=max_spans)

    def styled_letters(*each):
        return letters(*(part.text[span.start : span.end] for part in each for span in part.spans))

    assert all(0 < utf16_length(part.text) <= units and len(part.spans) <= max_spans for part in parts)
    assert letters(*(part.text for part in parts)) == letters(text)
    assert styled_letters(*parts) == styled_letters(whole)
