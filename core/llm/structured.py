"""Answers that fit a pydantic model."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from core.base.i18n import N_
from core.llm.prompts import prompt as read_prompt
from core.llm.schemas import json_schema
from core.llm.types import ChatMessage, Completion, Prompt, Schema, UnusableAnswer

Answer = TypeVar("Answer", bound=BaseModel)


def ask_for(shape: type[Answer], instructions: str, text: str, complete: Callable[[Prompt], Completion]) -> Answer:
    """Ask, and once more if the answer does not fit. The schema is in the prompt too, as some servers ignore it."""
    schema = Schema(shape.__name__, "", json_schema(shape))
    system = f"{instructions}\n{read_prompt('structured')} {json.dumps(schema.parameters)}"
    prompt = Prompt((ChatMessage("system", system), ChatMessage("user", text)), answer=schema)
    for _ in range(2):
        written = complete(prompt).text
        try:
            return shape.model_validate_json(written[written.find("{") : written.rfind("}") + 1])
        except ValidationError as error:
            again = f"That does not fit: {describe(error)}. Reply with the JSON object alone."
            prompt = replace(
                prompt, lines=(*prompt.lines, ChatMessage("assistant", written or "…"), ChatMessage("user", again))
            )
    raise UnusableAnswer(N_("it did not answer in the form asked for"))


def describe(error: ValidationError) -> str:
    """Say what was wrong with a model's JSON, for the model to read."""
    return "; ".join(f"{'.'.join(map(str, issue['loc'])) or 'JSON'}: {issue['msg']}" for issue in error.errors())
