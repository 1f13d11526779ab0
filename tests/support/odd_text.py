"""Text that is hard to store, parse or show."""

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

MEGABYTE = 1_000_000
BROKEN = "nul \0 half \ud83d an emoji \udc00"
RIGHT_TO_LEFT = "שלום \u202eعالم\u202c \u2067مرحبا"
NESTED = {
    "quotes": ">" * 1500 + " deep",
    "lists": "- " * 700 + "deep",
    "emphasis": "*a " * 400 + "deep" + " a*" * 400,
    "JSON": "[" * 1200 + "]" * 1200,
    "HTML": "<b>" * 400 + "deep" + "</b>" * 400,
    "YAML": "---\n" + "{a: " * 600 + "}" * 600 + "\n---",
}
ODD = [
    "\0",
    "\ud800",
    "\udfff",
    "\u202e",
    "\u200d",
    "\u0301",
    "\ufeff",
    "\u2028",
    "\x85",
    "\r",
    "\t",
    "İ",
    "ſ",
    "²",
    "٣",
]


def seeded(examples):
    return settings(
        derandomize=True, database=None, deadline=None, max_examples=examples, suppress_health_check=list(HealthCheck)
    )


def made_of(pieces, *, between="", times=(1,), most=25):
    """Texts of these pieces and of odd characters, each repeated one of `times`."""
    runs = st.lists(st.tuples(st.sampled_from([*pieces, *ODD]), st.sampled_from(times)), max_size=most)
    return runs.map(lambda drawn: between.join(piece for piece, count in drawn for _ in range(count)))
