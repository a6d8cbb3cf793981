"""What a program written against one schema would find broken in another.

The rule runs opposite ways for the two sides. Every request that was valid must stay valid, and
every frame that the server may send now must have been valid then, new types aside.
"""

import math

NOTES = {"title", "description", "examples"}
UPPER_BOUNDS = {"maximum", "exclusiveMaximum", "maxLength"}
LOWER_BOUNDS = {"minimum", "exclusiveMinimum", "minLength"}
STRUCTURE = {"type", "properties", "required", "items", "additionalProperties"}


def schema_breaks(old, new):
    """A sentence for each break."""
    breaks = [f"$defs/{name} is gone" for name in old["$defs"] if name not in new["$defs"]]
    for side, sent_by_client in (("ClientMessage", True), ("ServerMessage", False)):
        comparison = _Comparison(old["$defs"], new["$defs"], sent_by_client)
        now = _by_type(new["$defs"], side)
        for kind, then in _by_type(old["$defs"], side).items():
            breaks += comparison.of(kind, then, now[kind]) if kind in now else [f"{kind} is gone"]
    return breaks


def _by_type(defs, side):
    messages = [_resolve(defs, choice) for choice in defs[side]["oneOf"]]
    return {message["properties"]["type"]["const"]: message for message in messages}


def _resolve(defs, shape):
    return defs[shape["$ref"].rpartition("/")[2]] if "$ref" in shape else shape


def _choices(defs, shape):
    """The shapes that a value may take, by JSON type. The schema `true` allows anything."""
    shape = {} if shape is True else shape
    choices = [_resolve(defs, choice) for choice in shape.get("anyOf", [shape])]
    by_type = {choice.get("type", "anything"): choice for choice in choices}
    assert len(by_type) == len(choices), f"teach this check about the union {shape}"
    return by_type


class _Comparison:
    def __init__(self, old_defs, new_defs, sent_by_client):
        self.old_defs, self.new_defs, self.sent_by_client = old_defs, new_defs, sent_by_client

    def sent_and_read(self, old, new):
        """The version that describes what is sent, then the one that its reader goes by."""
        return (old, new) if self.sent_by_client else (new, old)

    def of(self, path, old, new):
        then, now = _choices(self.old_defs, old), _choices(self.new_defs, new)
        sent, read = self.sent_and_read(then, now)
        for kind in sent.keys() - read.keys():
            yield f"{path} {'refuses' if self.sent_by_client else 'may now be'} {kind}"
        for kind in then.keys() & now.keys():
            yield from self.constraints(path, then[kind], now[kind])
            yield from self.parts(path, then[kind], now[kind])

    def constraints(self, path, old, new):
        sent, read = self.sent_and_read(old, new)
        for word in read.keys() - NOTES - STRUCTURE:
            if word in UPPER_BOUNDS:
                holds = sent.get(word, math.inf) <= read[word]
            elif word in LOWER_BOUNDS:
                holds = sent.get(word, -math.inf) >= read[word]
            else:
                holds = sent.get(word) == read[word]
            if not holds:
                yield f"{path} changed its {word} from {old.get(word)} to {new.get(word)}"

    def parts(self, path, old, new):
        if new.get("additionalProperties") is False:
            yield f"{path} refuses unknown fields"
            return
        for word in {"items", "additionalProperties"} & old.keys():
            yield from self.of(f"{path}[]", old[word], new.get(word, {}))
        for name, field in old.get("properties", {}).items():
            if name in new.get("properties", {}):
                yield from self.of(f"{path}.{name}", field, new["properties"][name])
            else:
                yield f"{path}.{name} is gone"
        sent, read = self.sent_and_read(old, new)
        for name in set(read.get("required", ())) - set(sent.get("required", ())):
            yield f"{path}.{name} {'is now required' if self.sent_by_client else 'may be missing'}"
