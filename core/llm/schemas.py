"""JSON Schemas from pydantic models, with nothing that a model need not read."""

from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from core.llm.types import Json


class _Terse(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def nullable_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])  # Optional already means "leave it out".

    def default_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])


def json_schema(model: type[BaseModel]) -> Json:
    schema = model.model_json_schema(schema_generator=_Terse)
    parts = schema.pop("$defs", {})

    def inlined(node: Any) -> Any:
        """Replace each reference by what it names, as some servers cannot follow one."""
        if isinstance(node, dict) and "$ref" in node:
            return inlined(bare(parts[node["$ref"].rpartition("/")[2]]))
        if isinstance(node, dict):
            return {key: inlined(value) for key, value in node.items()}
        return [inlined(each) for each in node] if isinstance(node, list) else node

    def bare(node: Json) -> Json:
        return {key: value for key, value in node.items() if key not in ("title", "description")}

    return bare(inlined(schema))
