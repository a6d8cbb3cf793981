"""Turn the files in scripts/ into Redis scripts.

A file's `-- uses:` line names files in scripts/lib/, which are put before it. It reads its one JSON
argument as `args` and returns a table, which comes back as JSON; a table with `refused` means that
it changed nothing. What it leaves in `outbox` is published to those nodes when it ends.
"""

import hashlib
import re
from dataclasses import dataclass
from importlib.resources import files

_FOLDER = files(__package__) / "scripts"

# The first line makes Redis refuse the whole script when it is full or a replica, never half of it.
_FRAME = """#!lua
local args, outbox = cjson.decode(ARGV[1]), {}
local function main()
%s
end
local reply = main()
for node, hints in pairs(outbox) do redis.call('PUBLISH', 'sd:node:' .. node, cjson.encode(hints)) end
return cjson.encode(reply)
"""  # noqa: E501


@dataclass(frozen=True)
class Script:
    source: str
    sha: str


def _with_libraries(text: str, seen: set[str]) -> str:
    parts = []
    for line in re.findall(r"^-- uses: (.+)$", text, re.MULTILINE):
        for name in line.split():
            if name not in seen:
                seen.add(name)
                library = (_FOLDER / "lib" / f"{name}.lua").read_text("utf-8")
                parts.append(_with_libraries(library, seen))
    return "".join([*parts, text])


def _build(text: str) -> Script:
    source = _FRAME % _with_libraries(text, set())
    return Script(source, hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest())


SCRIPTS = {
    file.name.removesuffix(".lua"): _build(file.read_text("utf-8"))
    for file in _FOLDER.iterdir()
    if file.name.endswith(".lua")
}
