"""Every feature's Lua, bundled into the script that Redis runs.

`FEATURE/lua/NAME.lua` is the module `FEATURE.NAME`. It returns a table of functions, and loads
others with `require`. A call names one function, as in `rooms.requests.join`. That gets the call's
arguments as a table, and returns a table that comes back as JSON, or text that comes back as it is.
`THIS_NODE` is the caller's id.

A function whose name begins with `read_` runs under Redis's `no-writes` flag.
"""

import hashlib
import re
from bisect import bisect_right
from dataclasses import dataclass
from importlib.resources import files

from samedeal_protocol.games import GAMES
from samedeal_protocol.modes import MODES

# `require` gives a stand-in, and the module's body runs only when that is first read. So a call
# pays for the modules that it uses, and not for all that they might.
_OPENING = """local THIS_NODE = ARGV[3]
local required, load_module = {}, nil
local NOT_LOADED = {__index = function(stand_in, field)
  local module = load_module(stand_in[1]) or error('there is no module ' .. stand_in[1])
  setmetatable(stand_in, {__index = module})
  return module[field]
end}
local function require(name)
  required[name] = required[name] or setmetatable({name}, NOT_LOADED)
  return required[name]
end
function load_module(name)
"""
_CLOSING = """end
local module, name = ARGV[1]:match('(.+)%.(.+)')
local reply = require(module)[name](cjson.decode(ARGV[2]))
local notify = require('storage.notify')
if getmetatable(notify) ~= NOT_LOADED then notify.publish() end
return type(reply) == 'string' and reply or cjson.encode(reply)
"""


@dataclass(frozen=True)
class Script:
    source: str
    sha: str


def _read_modules() -> dict[str, str]:
    return {
        f"{feature.name}.{file.name.removesuffix('.lua')}": file.read_text("utf-8")
        for feature in sorted(files("samedeal_server").iterdir(), key=lambda found: found.name)
        if (feature / "lua").is_dir()
        for file in sorted((feature / "lua").iterdir(), key=lambda found: found.name)
        if file.name.endswith(".lua")
    }


def _bundle_module() -> str:
    """The module `bundle`: the games and modes that this release has."""
    games = ", ".join(f"{game} = true" for game in GAMES)
    modes = ", ".join(f"{mode} = '{' '.join(sorted(flags))}'" for mode, flags in MODES.items())
    return f"return {{games = {{{games}}}, modes = {{{modes}}}}}\n"


def _hook_index_module(modules: dict[str, str]) -> str:
    """The module `hook_index`, whose `modules_with` lists the modules that define a hook."""
    defined: dict[str, list[str]] = {}
    for name, body in modules.items():
        for hook in re.findall(r"^(?:function )?on\.(\w+)", body, re.MULTILINE):
            defined.setdefault(hook, []).append(f"'{name}'")
    cases = "".join(
        f"if hook == '{hook}' then return {{{', '.join(names)}}} end\n"
        for hook, names in defined.items()
    )
    return f"return {{modules_with = function(hook)\n{cases}return {{}} end}}\n"


def _bundle() -> tuple[str, dict[int, str]]:
    """The script's text, and each module by the line that comes before its first."""
    modules = _read_modules()
    modules |= {"bundle": _bundle_module(), "hook_index": _hook_index_module(modules)}
    text, starts = _OPENING, {}
    for name, body in modules.items():
        text += f"if name == '{name}' then\n"
        starts[text.count("\n") + 1] = name  # One more, for the line of flags.
        text += f"{body}end\n"
    return text + _CLOSING, starts


def _script(flags: str) -> Script:
    # With this line, a Redis that is full or a replica refuses a whole script, never half of one.
    source = f"#!lua flags={flags}\n{_TEXT}"
    return Script(source, hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest())


_TEXT, _STARTS = _bundle()
WRITING, READING, WRITING_WHEN_FULL = _script(""), _script("no-writes"), _script("allow-oom")

# What opens the store, and what makes room in it.
_NEEDED_WHEN_FULL = ("storage.format.", "storage.clock.count_restart", "archiving.")


def is_reading(function: str) -> bool:
    return ".read_" in function


def may_share_a_script(function: str) -> bool:
    """A race that is lent from the archive would stay lent to the reads that follow."""
    return is_reading(function) and function != "storage.archive.read_with"


def script_for(function: str, for_operator: bool = False) -> Script:
    if is_reading(function):
        return READING
    return WRITING_WHEN_FULL if for_operator or function.startswith(_NEEDED_WHEN_FULL) else WRITING


def with_file_names(error: str) -> str:
    """Redis's error, with each line of the bundle given as a file and a line in it."""

    def in_file(found: re.Match[str]) -> str:
        line, starts = int(found[1]), list(_STARTS)
        start = starts[max(bisect_right(starts, line) - 1, 0)]
        return f"{_STARTS[start].replace('.', '/lua/')}.lua:{line - start}"

    return re.sub(r"@?user_script:(\d+)", in_file, error)
