"""The JSON Schema of the frames."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema
from pydantic_core import core_schema

from ..messages import PROTOCOL_VERSION, ErrorCode, Message
from .catalogue import REQUESTS, SERVER_MESSAGES, paragraphs
from .examples import examples

Json = dict[str, Any]

DESCRIPTION = (
    "Each websocket text frame is one JSON object with a `type`. Both sides ignore fields that "
    "they don't know, and clients ignore types that they don't know. `game`, `mode`, `outcome` "
    "and `code` are open sets. Instants are the server's Unix milliseconds, and a date is "
    "`YYYY-MM-DD` in UTC."
)


class _Wire(GenerateJsonSchema):
    """Requests as the server accepts them, and everything else as the server sends it."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        # A model's default says what is sent or that nothing is. Descriptions give the real ones.
        return self.generate_inner(schema["schema"])

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        model: type[BaseModel] = schema["cls"]
        definition = super().model_schema(schema)
        properties = definition["properties"]
        required = []
        for name, field in model.model_fields.items():
            if field.exclude_if is None:
                required.append(name)
            elif self.mode == "serialization":
                properties[name] = _without_null(properties[name])
        definition["required"] = required
        definition["description"] = "\n\n".join(paragraphs(model))
        return definition

    def sort(self, value: JsonSchemaValue, parent_key: str | None = None) -> JsonSchemaValue:
        return value


def _without_null(field: Json) -> Json:
    choices = [choice for choice in field["anyOf"] if choice != {"type": "null"}]
    notes = {key: value for key, value in field.items() if key != "anyOf"}
    return (choices[0] if len(choices) == 1 else {"anyOf": choices}) | notes


def _ref_alone(field: Json) -> Json:
    """A generator takes a `$ref` with a description beside it for a new type, such as `Player2`."""
    notes = {key: value for key, value in field.items() if key != "$ref"}
    return {"anyOf": [{"$ref": field["$ref"]}]} | notes if notes else field


def definitions(prefix: str) -> Json:
    """Each model's schema by its class name, with references that start with `prefix`."""
    models: list[tuple[type[BaseModel], Literal["validation", "serialization"]]] = []
    models += [(model, "validation") for model in REQUESTS.values()]
    models += [(model, "serialization") for model in SERVER_MESSAGES.values()]
    _, generated = models_json_schema(
        models, ref_template=prefix + "{model}", schema_generator=_Wire
    )
    found: Json = generated["$defs"]
    for kind, model in (REQUESTS | SERVER_MESSAGES).items():
        properties = found[model.__name__]["properties"]
        # Inheritance can put `type` anywhere, and a reader looks for it first.
        found[model.__name__]["properties"] = {"type": {"type": "string", "const": kind}} | {
            name: field for name, field in properties.items() if name != "type"
        }
    for definition in found.values():
        fields = definition["properties"]
        fields |= {name: _ref_alone(field) for name, field in fields.items() if "$ref" in field}
    found["Error"]["properties"]["code"]["examples"] = [code.value for code in ErrorCode]
    return dict(sorted(found.items()))


def schema() -> Json:
    """The JSON Schema of every frame. See `$defs/ClientMessage` and `$defs/ServerMessage`."""
    found = definitions("#/$defs/")
    frames = examples()
    for kind, model in (REQUESTS | SERVER_MESSAGES).items():
        found[model.__name__]["examples"] = [frames[kind]]
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Samedeal protocol {PROTOCOL_VERSION}",
        "description": DESCRIPTION,
        "anyOf": [{"$ref": "#/$defs/ClientMessage"}, {"$ref": "#/$defs/ServerMessage"}],
        "$defs": {
            "ClientMessage": _one_of("ClientMessage", "What a client sends.", REQUESTS),
            "ServerMessage": _one_of("ServerMessage", "What the server sends.", SERVER_MESSAGES),
            **found,
        },
    }


def _one_of(title: str, description: str, models: Mapping[str, type[Message]]) -> Json:
    return {
        "title": title,
        "description": description,
        "oneOf": [{"$ref": f"#/$defs/{model.__name__}"} for model in models.values()],
    }
