import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bots.common.markup import flatten
from bots.common.split import utf16_length
from bots.telegram.render import render
from core.base.replies import Reply
from core.base.text import literal
from tests.standins.telegram_rules import check_message

PIECES = [
    *("**", "*", "_", "~~", "`", "```", "```py\n", "\n", "\n\n", " ", "> ", "- ", "1. ", "# ", "|a|b|\n|-|-|\n", "\\"),
    *(
        "[a](https://example.org)",
        "[`a`](https://example.org)",
        "![](x)",
        "<b>",
        "&amp;",
        "word",
        "😀",
        "👩‍👩‍👧",
        "é",
        "שלום",
    ),
]
markdown = st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from([1, 1, 1, 1, 2, 150, 900])), max_size=25).map(
    lambda pieces: "".join(piece * times for piece, times in pieces)
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(markdown)
def test_any_markdown_becomes_messages_that_telegram_takes_with_nothing_lost(text):
    bodies = render(Reply(text))
    for body in bodies:
        check_message({"text": body.styled.text, "entities": [entity.to_dict() for entity in body.entities()]})
        assert utf16_length(body.styled.text) <= 4096
    if text.strip():
        assert "".join("".join(body.styled.text for body in bodies).split()) == "".join(flatten(text).text.split())


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, "a_b", "2) ", "---", "==="]), max_size=12).map("".join))
def test_literal_text_is_shown_as_written(text):
    shown = flatten(f"x {literal(text)}")
    assert shown.text.split() == f"x {text}".split()
    assert not [span for span in shown.spans if span.style != "pre"]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("# Title\n- a\n  - b\n- c\n\n3. x\n4. y", "Title\n\n• a\n    • b\n• c\n\n3. x\n4. y"),
        ("|a|long|\n|-|-|\n|xyz|[1](https://e.org)|", "a   | long\n----+------------------\nxyz | 1 (https://e.org)"),
        ("2*3*4 = a*b*c, 2**3**2, *so* **24**", "2*3*4 = a*b*c, 2**3**2, so 24"),
        ("[hi](tg://user?id=1)", "hi (tg://user?id=1)"),
        ("[1]: https://example.org", "[1]: https://example.org"),
        (">" * 500 + " deep", ">" * 500 + " deep"),
    ],
)
def test_what_telegram_has_no_style_for_still_reads_well(text, shown):
    assert flatten(text).text == shown


def test_more_than_a_hundred_styles_go_on_in_another_message():
    assert [len(body.styled.spans) for body in render(Reply("**a** b " * 150))] == [100, 50]


def test_a_code_block_that_fits_in_one_message_is_not_cut():
    bodies = render(Reply("word " * 600 + "\n```\n" + "line\n" * 400 + "```"))
    assert [len(body.styled.spans) for body in bodies] == [0, 1]
