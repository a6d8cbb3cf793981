"""The AsyncAPI 3 document: the schema's messages, with which of them answers which."""

from ..messages import PROTOCOL_VERSION, Message
from .catalogue import REQUESTS, SERVER_MESSAGES, answers, paragraphs
from .examples import examples
from .json_schema import DESCRIPTION, Json, definitions
from .meanings import CLOSES, ERRORS

_CHANNEL = "#/channels/socket"


def asyncapi() -> Json:
    """The protocol from the server's side: it receives requests and sends the rest."""
    models = REQUESTS | SERVER_MESSAGES
    frames = examples()
    return {
        "asyncapi": "3.0.0",
        "info": {
            "title": "Samedeal",
            "version": str(PROTOCOL_VERSION),
            "description": _overview(),
        },
        "defaultContentType": "application/json",
        "servers": {
            "local": {
                "host": "127.0.0.1:8765",
                "protocol": "ws",
                "description": "Where `samedeal-server` listens by default.",
            }
        },
        "channels": {
            "socket": {
                "address": "/ws",
                "description": "The one websocket. Its requests are handled in order.",
                "messages": {kind: {"$ref": f"#/components/messages/{kind}"} for kind in models},
            }
        },
        "operations": {
            **{kind: _request(kind, model) for kind, model in REQUESTS.items()},
            "push": {
                "action": "send",
                "summary": "Everything that the server sends, asked for or not.",
                **_on_the_socket(list(SERVER_MESSAGES)),
            },
        },
        "components": {
            "messages": {kind: _message(kind, models[kind], frames[kind]) for kind in models},
            "schemas": definitions("#/components/schemas/"),
        },
    }


def _overview() -> str:
    return "\n".join(
        [
            f"Race other people at solitaire on the identical deal. {DESCRIPTION}",
            "",
            "Error codes:",
            "",
            *(f"- `{code}`: {' '.join(notes)}" for code, notes in ERRORS.items()),
            "",
            "Close codes:",
            "",
            *(f"- {code}: {' '.join(notes)}" for code, notes in CLOSES.items()),
        ]
    )


def _on_the_socket(kinds: list[str]) -> Json:
    return {
        "channel": {"$ref": _CHANNEL},
        "messages": [{"$ref": f"{_CHANNEL}/messages/{kind}"} for kind in kinds],
    }


def _request(kind: str, model: type[Message]) -> Json:
    return {
        "action": "receive",
        "summary": paragraphs(model)[0],
        **_on_the_socket([kind]),
        "reply": _on_the_socket([*answers(model), "error"]),
    }


def _message(kind: str, model: type[Message], example: Json) -> Json:
    return {
        "name": kind,
        "description": "\n\n".join(paragraphs(model)),
        "correlationId": {"location": "$message.payload#/ref"},
        "payload": {"$ref": f"#/components/schemas/{model.__name__}"},
        "examples": [{"name": kind, "payload": example}],
    }
