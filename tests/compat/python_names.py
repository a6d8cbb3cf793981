"""The public Python names, and which programs a change to them would break."""

import enum
import importlib
import inspect
import re
from inspect import Parameter

from pydantic import BaseModel

PUBLIC_MODULES = (
    "samedeal_client",
    "samedeal_protocol.games",
    "samedeal_protocol.messages",
    "samedeal_protocol.spec",
    "samedeal_protocol.verify",
)
# Programs are handed these and never make one, so their constructors are free to change.
HANDED_OUT = {
    "samedeal_client.Client",
    "samedeal_client.Race",
    "samedeal_client.WatchedRace",
    "samedeal_client.WatchedRoom",
    "samedeal_protocol.games.Board",
}
PROTOCOLS = {"__aenter__", "__aexit__", "__aiter__", "__await__", "__iter__", "__call__"}
POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")


def python_names():
    """What each public name is, by its dotted path."""
    names = {}
    for module in map(importlib.import_module, PUBLIC_MODULES):
        for name in module.__all__:
            path, thing = f"{module.__name__}.{name}", getattr(module, name)
            names |= _class(path, thing) if inspect.isclass(thing) else {path: _describe(thing)}
    return dict(sorted(names.items()))


def _class(path, cls):
    ours = [base for base in cls.__mro__ if base.__module__.startswith("samedeal_")]
    entry = {"kind": "class", "bases": [base.__name__ for base in cls.__mro__[1:] if _known(base)]}
    members = {}
    if issubclass(cls, enum.Enum):
        members = {member.name: {"kind": "value", "value": member.value} for member in cls}
    elif issubclass(cls, BaseModel):
        members = {name: {"kind": "value"} for name in cls.model_fields}
        entry["required"] = [
            name for name, field in cls.model_fields.items() if field.is_required()
        ]
    else:
        for base in reversed(ours):
            members |= _members(base)
        if path not in HANDED_OUT and inspect.isfunction(cls.__init__):
            members["__init__"] = _describe(cls.__init__)
    return {path: entry} | {f"{path}.{name}": member for name, member in members.items()}


def _known(base):
    """Whether a program could name this base, as in an `except`."""
    public = (importlib.import_module(module).__all__ for module in PUBLIC_MODULES)
    is_builtin_error = base.__module__ == "builtins" and issubclass(base, Exception)
    return is_builtin_error or base is BaseModel or any(base.__name__ in names for names in public)


def _members(cls):
    assigned = re.findall(r"\bself\.(\w+)(?::[^=\n]+)? = ", inspect.getsource(cls))
    members = {name: {"kind": "value"} for name in [*inspect.get_annotations(cls), *assigned]}
    members |= {name: _describe(getattr(cls, name)) for name in vars(cls) if _public(name)}
    return {name: member for name, member in members.items() if _public(name)}


def _public(name):
    return name in PROTOCOLS or not name.startswith("_")


def _describe(thing):
    if not (inspect.isfunction(thing) or inspect.ismethod(thing)):
        return {"kind": "value"}
    parameters = [
        {"name": parameter.name, "kind": parameter.kind.name}
        | ({} if parameter.default is Parameter.empty else {"default": repr(parameter.default)})
        for parameter in inspect.signature(thing).parameters.values()
    ]
    kind = "coroutine" if inspect.iscoroutinefunction(thing) else "function"
    return {"kind": kind, "parameters": parameters}


def name_breaks(old, new):
    """A sentence for each break."""
    breaks = []
    for path, then in old.items():
        now = new.get(path)
        if now is None:
            breaks.append(f"{path} is gone")
        elif (now["kind"], now.get("value")) != (then["kind"], then.get("value")):
            breaks.append(f"{path} is no longer the same {then['kind']}")
        else:
            breaks += [f"{path} {problem}" for problem in _changes(then, now)]
    return breaks


def _changes(then, now):
    for base in set(then.get("bases", ())) - set(now.get("bases", ())):
        yield f"is no longer a {base}"
    for field in set(now.get("required", ())) - set(then.get("required", ())):
        yield f"now needs {field}"
    old, new = then.get("parameters", []), now.get("parameters", [])
    for position, parameter in enumerate(old):
        if not any(_stands_for(parameter, position, *later) for later in enumerate(new)):
            yield f"no longer takes {parameter['name']} as it did"
    known = {parameter["name"] for parameter in old}
    for parameter in new:
        optional = "default" in parameter or parameter["kind"].startswith("VAR_")
        if parameter["name"] not in known and not optional:
            yield f"now needs {parameter['name']}"


def _stands_for(old, old_position, new_position, new):
    if old["kind"].startswith("VAR_"):
        in_place = old["kind"] == "VAR_KEYWORD" or old_position == new_position
        return new["kind"] == old["kind"] and in_place
    return (
        new["name"] == old["name"]
        and new["kind"] in (old["kind"], "POSITIONAL_OR_KEYWORD")
        and (old["kind"] not in POSITIONAL or old_position == new_position)
        and ("default" not in old or new.get("default") == old["default"])
    )
