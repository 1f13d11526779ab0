"""Checks a model's arguments against a JSON Schema that someone else wrote."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from jsonschema import Draft202012Validator, SchemaError, ValidationError, validators
from referencing import Registry
from referencing.exceptions import Unresolvable

from core.agent.tools import Arguments, BadArguments, as_object
from core.base.text import one_line
from core.llm.types import Json

_MOST_FAULTS = 8
_CHOICES = ("anyOf", "oneOf", "allOf")
_UNPORTABLE_KEYS = (*_CHOICES, "enum", "const", "not")


class BadSchema(ValueError):
    """A schema cannot be used. Its text completes "the schema ..."."""


class Parameters:
    """A tool's JSON Schema, which checks the arguments of its calls."""

    def __init__(self, schema: Json) -> None:
        # Model servers refuse a schema without these two.
        self.schema: Json = {"type": "object", "properties": {}, **schema}
        if self.schema["type"] != "object":
            raise BadSchema('must have the type "object"')
        try:
            json.dumps(self.schema, allow_nan=False)
            draft = validators.validator_for({"$schema": str(self.schema.pop("$schema", ""))}, Draft202012Validator)
            draft.check_schema(self.schema, format_checker=None)  # type: ignore[call-arg]
            entries = list(_entries(self.schema))
        except SchemaError as error:
            raise BadSchema(f"is not valid JSON Schema at {error.json_path}") from None
        except (ValueError, RecursionError):
            raise BadSchema("is not valid JSON Schema") from None
        if any(key == "$ref" and isinstance(value, str) and not value.startswith("#") for key, value in entries):
            raise BadSchema("has a $ref to another document, which is never fetched")
        self._fields = {
            name for key, value in entries if key == "properties" and isinstance(value, dict) for name in value
        }
        lenient = validators.extend(draft, {"pattern": _pattern})  # type: ignore[no-untyped-call]
        self._validator = lenient(self.schema, registry=Registry())  # The default registry downloads.

    @property
    def portable(self) -> Json:
        """The schema as a model is shown it. OpenAI refuses a choice at the top, and an array without `items`."""
        schema: dict[str, Any] = {key: value for key, value in self.schema.items() if key not in _UNPORTABLE_KEYS}
        for key in _CHOICES:
            branches: Any = self.schema.get(key, [])
            for branch in branches:
                if isinstance(branch, dict):
                    schema["properties"] = branch.get("properties", {}) | schema["properties"]
        portable: Json = _with_items(schema)
        return portable

    def check(self, written: str) -> Arguments:
        """Parse and validate a call's JSON, or raise `BadArguments`."""
        given = as_object(written)
        try:
            json.dumps(given, allow_nan=False, ensure_ascii=False).encode()
        except (ValueError, RecursionError):
            raise BadArguments("the arguments are not valid JSON") from None
        # Models write null for "left out". It stays only where the schema gives it a meaning.
        blank = {error.path[0] for error in self._errors(given) if len(error.path) == 1 and error.instance is None}
        given = {name: value for name, value in given.items() if name not in blank}
        if faults := dict.fromkeys(map(self._describe, self._errors(given))):
            raise BadArguments("; ".join(islice(faults, _MOST_FAULTS)))
        return given

    def _errors(self, given: Json) -> list[ValidationError]:
        try:
            return list(self._validator.iter_errors(given))
        except (Unresolvable, RecursionError, OverflowError, re.error):
            raise BadArguments("the arguments cannot be checked against this tool's schema") from None

    def _describe(self, error: ValidationError) -> str:
        """Describe an error from the schema alone.

        The library's messages quote values, and a key that is not a field is a value too.
        """
        path = [str(part) if isinstance(part, int) or part in self._fields else "*" for part in error.absolute_path]
        rule: Any = error.validator_value
        if error.validator == "required" and isinstance(error.instance, dict):
            return "; ".join(f"{'.'.join([*path, name])}: is required" for name in rule if name not in error.instance)
        if error.validator == "additionalProperties" and isinstance(error.schema, dict):
            fields = ", ".join(error.schema.get("properties", ()))
            problem = f"takes only {fields}" if fields else "takes no fields"
        else:
            problem = f"must satisfy {error.validator or 'its schema'} {one_line(json.dumps(rule), 200)}"
        return f"{'.'.join(path) or 'arguments'}: {problem}"


def _with_items(node: Any) -> Any:
    if isinstance(node, list):
        return [_with_items(child) for child in node]
    if not isinstance(node, dict):
        return node
    kind = node.get("type")
    is_array = kind == "array" or (isinstance(kind, list) and "array" in kind)
    defaults: dict[str, Any] = {"items": {}} if is_array else {}
    return defaults | {key: _with_items(child) for key, child in node.items()}


def _entries(node: object) -> Iterator[tuple[str, object]]:
    """Yield every key of a JSON value with its value, at any depth."""
    if isinstance(node, dict):
        yield from node.items()
        for child in node.values():
            yield from _entries(child)
    elif isinstance(node, list):
        for child in node:
            yield from _entries(child)


def _pattern(_: object, pattern: str, value: object, __: object) -> Iterator[ValidationError]:
    """Check a `pattern`.

    They are written for JavaScript, so one that Python cannot read is left for the tool to check.
    """
    with suppress(re.error):
        if isinstance(value, str) and not re.search(pattern, value):
            yield ValidationError("does not match")
