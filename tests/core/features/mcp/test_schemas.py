import json
import re
from contextlib import closing

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from core.agent import tool_names
from core.agent.arguments import BadSchema, Parameters
from core.agent.tools import BadArguments
from core.features.mcp import listing
from core.features.mcp.config import Entry
from tests.standins.http import StandIn

NAME = st.text("a_. é", max_size=4) | st.text(max_size=80)
ORDER = Parameters(
    {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "properties": {
            "size": {"enum": ["small", "large"]},
            "note": {"type": ["string", "null"], "pattern": r"^\p{L}+$"},
            "code": {"type": "string", "pattern": "^[0-9]+$"},
            "counts": {"type": "object", "additionalProperties": {"$ref": "#/definitions/count"}},
        },
        "definitions": {"count": {"type": "integer"}},
        "required": ["size"],
        "additionalProperties": False,
    }
)


@given(NAME, NAME, NAME, NAME)
@example("a_", "a", "a", "_a")
@example("a", "b__c", "a__b", "c")
@example("a", "x" * 70 + "1", "a", "x" * 70 + "2")
def test_names_fit_and_never_meet(server, tool, other_server, other_tool):
    name = tool_names.of_mcp(server, tool)
    assert re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", name)
    assert not tool_names.is_plain(name)
    assert (name == tool_names.of_mcp(other_server, other_tool)) == ((server, tool) == (other_server, other_tool))


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({}, "size: is required"),
        ({"size": None}, "size: is required"),
        ({"size": "hush"}, 'size: must satisfy enum ["small", "large"]'),
        ({"size": "small", "hush": 1}, "arguments: takes only size, note, code, counts"),
        ({"size": "small", "code": "hush"}, 'code: must satisfy pattern "^[0-9]+$"'),
        ({"size": "small", "counts": {"hush": "hush"}}, 'counts.*: must satisfy type "integer"'),
        ({"size": "small", "note": "\ud800"}, "the arguments hold a NUL, or half of a character"),
        ({"size": float("nan")}, "the arguments are not valid JSON"),
    ],
)
def test_complaints_name_fields_and_never_values(arguments, complaint):
    with pytest.raises(BadArguments) as caught:
        ORDER.check(json.dumps(arguments))
    assert str(caught.value) == complaint


def test_null_is_kept_only_where_it_means_something():
    assert ORDER.check('{"size": "small", "note": null, "code": null}') == {"size": "small", "note": None}
    assert ORDER.check('{"size": "small", "note": "é"}')["note"] == "é"


def test_no_schema_is_fetched():
    with closing(StandIn()) as elsewhere:
        with pytest.raises(BadSchema, match="never fetched"):
            Parameters({"properties": {"x": {"$ref": elsewhere.url}}})
        with pytest.raises(BadArguments):
            Parameters({"properties": {"x": {"$dynamicRef": elsewhere.url}}}).check('{"x": 1}')
        assert elsewhere.connections == []


def test_a_tool_with_a_broken_schema_is_left_out_alone():
    listed = [listing.Listed("bad", "", {"properties": 3}, False), listing.Listed("good", "", {}, False)]
    tools, [problem] = listing.offered("desk", Entry(command="desk"), listed, print)
    assert [(tool.name, tool.schema.parameters) for tool in tools] == [
        ("desk__good", {"type": "object", "properties": {}})
    ]
    assert "desk__bad is left out" in problem
