"""JSON Schemas from pydantic models, with nothing that a model need not read."""

from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from core.models.talk import Json


class _Terse(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def nullable_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])  # Optional already means "leave it out".

    def default_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])


def json_schema(model: type[BaseModel]) -> Json:
    schema = model.model_json_schema(schema_generator=_Terse)
    return {key: value for key, value in schema.items() if key not in ("title", "description")}
