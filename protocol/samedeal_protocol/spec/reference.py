"""The reference page, in Markdown, from the same schema that programs read."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ..messages import Message
from .catalogue import REQUESTS, SERVER_MESSAGES
from .json_schema import Json, schema
from .meanings import CLOSES, ERRORS, OUTCOMES

_OPENING = """\
# Message reference

<!-- Written by `python -m samedeal_protocol.spec`. Edit the models, not this page. -->

Every message, field and code of protocol version 1. [The protocol](protocol.md) tells how they
fit together, and the [limits](limits.md) have their own page.

- Every message has a `type`. Any request may have a `ref`, an integer or a string of up to 64
  characters, which its answer or `error` echoes. The tables leave these two out.
- A field marked `?` is optional: a client may leave it out, and the server does when it has no
  value. Every other field is always there.
- Fields named `now` or `…_at` are the server's Unix milliseconds. A date is `YYYY-MM-DD` in UTC.

Sections: [requests](#requests), [server messages](#server-messages), [objects](#objects),
[outcomes](#outcomes), [error codes](#error-codes), [close codes](#close-codes)."""


def reference() -> str:
    """The text of `docs/clients/messages.md`."""
    return "\n\n".join(_blocks(schema()["$defs"])) + "\n"


def _blocks(defs: Json) -> Iterator[str]:
    yield _OPENING
    yield from _messages("Requests", REQUESTS, defs)
    yield from _messages("Server messages", SERVER_MESSAGES, defs)
    yield "## Objects"
    for name, definition in defs.items():
        if "properties" in definition and "type" not in definition["properties"]:
            yield f"### {name} object"
            yield from _model(definition, show_null=True)
    yield "## Outcomes"
    yield _table(("Outcome", "The run ended because"), ((f"`{k}`", v) for k, v in OUTCOMES.items()))
    yield "## Error codes"
    yield "An error leaves the connection open. For a code that you don't know, show `message`."
    yield _table(("Code", "Meaning", "What to do"), ((f"`{k}`", *v) for k, v in ERRORS.items()))
    yield "## Close codes"
    yield "For a code that you don't know, reconnect after a pause."
    yield _table(("Code", "Meaning", "What to do"), ((f"{k}", *v) for k, v in CLOSES.items()))


def _messages(title: str, models: Mapping[str, type[Message]], defs: Json) -> Iterator[str]:
    yield f"## {title}"
    yield ", ".join(f"[`{kind}`](#{kind})" for kind in models)
    for kind, model in models.items():
        definition = defs[model.__name__]
        yield f"### `{kind}`"
        yield from _model(definition, show_null=kind in SERVER_MESSAGES)
        yield f"```json\n{json.dumps(definition['examples'][0])}\n```"


def _model(definition: Json, show_null: bool) -> Iterator[str]:
    yield definition["description"]
    rows = [
        (
            f"`{name}`" if name in definition["required"] else f"`{name}?`",
            _kind(field, show_null),
            field["description"],
        )
        for name, field in definition["properties"].items()
        if name not in ("type", "ref")
    ]
    if rows:
        yield _table(("Field", "Type", "Meaning"), rows)


def _kind(field: Json, show_null: bool = True) -> str:
    if "anyOf" in field:
        kinds = [_kind(choice) for choice in field["anyOf"]]
        return " or ".join(kind for kind in kinds if show_null or kind != "null")
    if "$ref" in field:
        name = field["$ref"].rpartition("/")[2]
        return f"[{name}](#{name.lower()}-object)"
    if field["type"] == "array":
        return f"list of {_kind(field['items'])}"
    if field["type"] == "object":
        values = field["additionalProperties"]
        return "object" if values is True else f"map to {_kind(values)}"
    if "minimum" in field:
        return f"integer, {field['minimum']:,} to {field['maximum']:,}"
    if "minLength" in field:
        return f"string, {field['minLength']} to {field['maxLength']} characters"
    return "date" if "pattern" in field else str(field["type"])


def _table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *rows])
