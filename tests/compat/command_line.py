"""The commands' options, arguments and variables, and which scripts a change would break."""

import pkgutil
import tomllib
from unittest.mock import patch

import typer

from samedeal_server.app.settings import Settings
from tests.rig.forked import environment, run_forked
from tests.spec.pages import ROOT

PROGRAMS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["scripts"]
# Other defaults are tuning, and may change. Programs find each other by these.
FIXED_DEFAULTS = {"host", "port", "server"}


def run(program, *arguments, config=None, input=""):
    """What one of our commands prints. `config` is where it keeps tokens."""
    env = environment(**{"SAMEDEAL_CONFIG_DIR": str(config)} if config else {})
    done = run_forked(PROGRAMS[program], *arguments, env=env, input=input)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def command_line():
    """What each option or argument is, under the words that lead to it."""
    found = {}
    for program, main in PROGRAMS.items():
        with patch.object(typer.Typer, "__call__", autospec=True) as called:
            pkgutil.resolve_name(main)()
        found |= _command(program, typer.main.get_command(called.call_args.args[0]))
    for name, field in Settings.model_fields.items():
        variable = Settings.model_config["env_prefix"] + name.upper()
        found[f"samedeal-server ${variable}"] = _default(name, field.default)
    return dict(sorted(found.items()))


def _command(path, command):
    found = {path: {}}
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for parameter in command.params:
        if parameter in arguments:
            entry, words = {"values": parameter.nargs}, [f"#{arguments.index(parameter) + 1}"]
        else:
            entry = {"values": 0 if parameter.is_flag else parameter.nargs}
            words = parameter.opts + parameter.secondary_opts
        entry |= {"required": parameter.required} | _default(parameter.name, parameter.default)
        found |= {f"{path} {word}": entry for word in words}
        found |= {f"{path} ${parameter.envvar}": {}} if parameter.envvar else {}
    for name, subcommand in getattr(command, "commands", {}).items():
        found |= _command(f"{path} {name}", subcommand)
    return found


def _default(name, value):
    return {"default": value} if name in FIXED_DEFAULTS and value is not None else {}


def command_breaks(old, new):
    """A sentence for each break."""
    breaks = [f"{words} is gone" for words in old if words not in new]
    for words, now in new.items():
        then = old.get(words, {})
        breaks += [
            f"{words} changed its {aspect}"
            for aspect in ("values", "default")
            if aspect in then and then[aspect] != now.get(aspect)
        ]
        if now.get("required") and not then.get("required") and words.rpartition(" ")[0] in old:
            breaks.append(f"{words} is now required")
    return breaks
