"""The read-only keys with which a private server answers over HTTP. Only their hashes are kept."""

from pydantic import Json

from samedeal_protocol import pasted
from samedeal_protocol.messages import ErrorCode
from samedeal_server.moderation.actions import Operator
from samedeal_server.players.tokens import new_token, token_hash
from samedeal_server.refusals import Refusal
from samedeal_server.storage.shapes import Items, Shape
from samedeal_server.storage.store import Store


class ApiKey(Shape):
    #: What the operator calls it.
    name: str
    issued_at: int
    revoked_at: int | None = None


class _Keys(Shape):
    keys: Items[Json[ApiKey]]


async def issue(store: Store, name: str, operator: Operator) -> str:
    key = f"read_{new_token()}"
    args = {"name": name, "hash": token_hash(key), "operator": operator.model_dump()}
    await store.call("api.keys.issue", **args)
    return key


async def revoke(store: Store, name: str, operator: Operator) -> None:
    await store.call("api.keys.revoke", name=name, operator=operator.model_dump())


async def read_all(store: Store) -> list[ApiKey]:
    """Oldest first."""
    found = await store.fetch(_Keys, "api.keys.read_all")
    return sorted(found.keys, key=lambda key: key.issued_at)


async def check(store: Store, key: str) -> None:
    """Raise a refusal unless the key is good."""
    if not key:
        problem = "This server is private. Ask its operator for a read-only key."
    else:
        found = await store.fetch(_Keys, "api.keys.read_one", hash=token_hash(pasted.token(key)))
        if not found.keys:
            problem = "That is not one of this server's read-only keys. An invite key won't do."
        elif found.keys[0].revoked_at:
            problem = "That key has been revoked."
        else:
            return
    raise Refusal(ErrorCode.INVITE_REQUIRED, problem)
