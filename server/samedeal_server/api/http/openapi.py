"""The OpenAPI document. Its parameters and bodies are the definitions of the socket's schema."""

import re
from typing import Any

from samedeal_protocol.messages import PROTOCOL_VERSION
from samedeal_protocol.spec.json_schema import definitions
from samedeal_server.api.http.resources import CHOICES, RESOURCES, Resource

Json = dict[str, Any]

_SCHEMAS = "#/components/schemas/"
_ERRORS = {
    "400": "`bad_message`: a parameter is wrong.",
    "401": "`invite_required`: the server is private, and the key is missing, wrong or revoked.",
    "403": "`not_revealed`: the race is still going, or its deal is sealed.",
    "404": "`not_found`: there is no such thing.",
    "429": "`rate_limited`: try again after `Retry-After` seconds.",
    "503": "`unavailable`: the server can't reach its store or its archive.",
}


def document(private: bool) -> Json:
    schemas = definitions(_SCHEMAS)
    paths = {f"/api{each.path}": {"get": _operation(each, schemas)} for each in RESOURCES}
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Samedeal",
            "version": str(PROTOCOL_VERSION),
            "description": "Read-only. Playing takes the websocket: see /asyncapi.json.",
        },
        # Relative to this document, since a proxy may have the site under a path.
        "servers": [{"url": "../"}],
        "security": [{"header": []}, {"query": []}] if private else [],
        "paths": paths,
        "components": {
            "schemas": _reachable(paths, schemas),
            "securitySchemes": {
                "header": {"type": "http", "scheme": "bearer"},
                "query": {"type": "apiKey", "in": "query", "name": "key"},
            },
        },
    }


def _operation(resource: Resource, schemas: Json) -> Json:
    fields = schemas[resource.request.__name__]["properties"]
    name = resource.request.model_fields["type"].default
    headers = {"ETag": _header("For `If-None-Match`.")}
    if "offset" in resource.in_query:
        headers["Link"] = _header('The next page, as `rel="next"`, if there is one.')
    errors = {status: _response(text, _reference("Error")) for status, text in _ERRORS.items()}
    if resource.is_csv:
        found = _response(resource.summary, {"type": "string"}, "text/csv")
    elif resource.part:
        part = schemas[resource.answer.__name__]["properties"][resource.part]
        found = _response(resource.summary, part)
    else:
        found = _response(resource.summary, _reference(resource.answer.__name__))
    return {
        "operationId": "get_series_csv" if resource.fixed.get("series") else name,
        "summary": resource.summary,
        "description": f"As `{name}` on the websocket.",
        "parameters": [
            *(_parameter(name, "path", fields[name]) for name in resource.in_path),
            *(_parameter(name, "query", fields[name]) for name in resource.in_query),
        ],
        "responses": {
            "200": found | {"headers": headers},
            "304": {"description": "Unchanged since the `ETag` in `If-None-Match`."},
            **errors,
        },
    }


def _parameter(name: str, place: str, field: Json) -> Json:
    # A URL has no null: an optional parameter is left out.
    schema = dict(field.get("anyOf", [field])[0])
    schema.pop("description", None)
    if name in CHOICES:
        schema["enum"] = CHOICES[name]
    if name == "date":
        schema["format"] = "date"
    about = {"description": field["description"], "required": place == "path"}
    return {"name": name, "in": place, **about, "schema": schema}


def _reachable(start: Json, schemas: Json) -> Json:
    """Those of `schemas` that `start` refers to, and that they refer to in turn."""
    found: Json = {}
    waiting = [start]
    while waiting:
        for name in set(re.findall(rf"{_SCHEMAS}(\w+)", str(waiting.pop()))) - found.keys():
            found[name] = schemas[name]
            waiting.append(schemas[name])
    return dict(sorted(found.items()))


def _response(description: str, schema: Json, media_type: str = "application/json") -> Json:
    return {"description": description, "content": {media_type: {"schema": schema}}}


def _header(description: str) -> Json:
    return {"description": description, "schema": {"type": "string"}}


def _reference(name: str) -> Json:
    return {"$ref": _SCHEMAS + name}
