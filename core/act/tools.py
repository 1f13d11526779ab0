"""A tool is a typed function. Its name, description and schema are read from it."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, get_type_hints

from pydantic import BaseModel, ValidationError, create_model

from core.act.request import Refused, Request
from core.ids import Item
from core.models.models import describe
from core.models.schemas import json_schema
from core.models.talk import Schema
from core.replies import Reply


@dataclass(frozen=True)
class Outcome:
    report: str
    """For the model."""
    confirmation: Reply | None = None
    """For the person, if something changed. They see it whatever the model goes on to say."""
    drawn_from: tuple[Item, ...] = ()


@dataclass(frozen=True)
class Tool:
    schema: Schema
    _function: Callable[..., Outcome]
    _arguments: type[BaseModel]

    @property
    def name(self) -> str:
        return self.schema.name

    def run(self, request: Request, arguments: str) -> Outcome:
        try:
            checked = self._arguments.model_validate_json(arguments)
        except ValidationError as error:
            return Outcome(f"Error: {describe(error)}")
        try:
            with request.tx.savepoint():
                return self._function(request, **dict(checked))
        except Refused as refusal:
            return Outcome(f"Error: {refusal}")


def tool(function: Callable[..., Outcome]) -> Tool:
    """Makes a tool of a function whose first parameter is the request."""
    hints = get_type_hints(function, include_extras=True)
    fields: dict[str, Any] = {
        parameter.name: (hints[parameter.name], ... if parameter.default is parameter.empty else parameter.default)
        for parameter in list(inspect.signature(function).parameters.values())[1:]
    }
    arguments = create_model(function.__name__, **fields)
    description = " ".join((function.__doc__ or "").split())
    return Tool(Schema(function.__name__.removesuffix("_"), description, json_schema(arguments)), function, arguments)
