"""The stock generators make one type of each shape in the schema."""

import os
import re
import sys
from collections import Counter
from pathlib import Path

import pytest

from samedeal_protocol.spec import schema

from .pages import ROOT, output

SCHEMA = ROOT / "protocol/schema.json"
JSON2TS = ROOT / "node_modules/.bin/json2ts"
ONCE_EACH = Counter([*schema()["$defs"], "SamedealProtocol1"])


@pytest.mark.parametrize("flags", [[], ["--use-annotated"]])
def test_python(launch, flags):
    generator = Path(sys.executable).with_name("datamodel-codegen")
    given = "--input", SCHEMA, "--input-file-type", "jsonschema", "--formatters", "builtin"
    source = output(launch(generator, *given, *flags))
    # The generator also wraps some bounded strings and numbers, as a `RootModel` each.
    shapes = Counter(re.findall(r"^class (\w+)\(BaseModel", source, re.MULTILINE))
    assert shapes == ONCE_EACH - Counter(["SamedealProtocol1", "ClientMessage", "ServerMessage"])
    assert "player: Player" in source or re.search(r"player: Annotated\[\s*Player,", source)


def test_typescript(launch):
    if not JSON2TS.exists() and not os.environ.get("SAMEDEAL_REQUIRE_TOOLS"):
        pytest.skip("generating TypeScript needs `npm ci`")
    source = output(launch(JSON2TS, SCHEMA))
    assert Counter(re.findall(r"^export \w+ (\w+)", source, re.MULTILINE)) == ONCE_EACH
    assert "player: Player;" in source
