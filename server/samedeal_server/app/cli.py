"""The `samedeal-server` command. Its flags are made from `Settings`, so the two can't differ."""

import inspect
import sys
from importlib.metadata import version
from typing import Any, NoReturn

import typer
from pydantic import ValidationError
from pydantic.fields import FieldInfo

from samedeal_server.app.settings import Settings
from samedeal_server.errors import StartupError
from samedeal_server.logs import one_line

_PLACEHOLDERS = {
    "host": "ADDRESS",
    "port": "PORT",
    "data_dir": "DIR",
    "redis_url": "URL",
    "archive_url": "URL",
    "countdown": "SECONDS",
    "house_after": "SECONDS",
    "trusted_proxies": "LIST",
    "allowed_origins": "LIST",
    "invite_key": "KEY",
    "games": "LIST",
    "log_level": "LEVEL",
}


def main() -> None:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    _serve.__signature__ = _signature()  # type: ignore[attr-defined]
    app.command(context_settings={"help_option_names": ["-h", "--help"]})(_serve)
    app(prog_name="samedeal-server")


def _serve(**flags: Any) -> None:
    """Run a Samedeal server, on its own embedded Redis unless --redis-url names another.

    Each option is also a variable: --data-dir is SAMEDEAL_DATA_DIR. A flag wins over its variable.
    """
    if flags.pop("version"):
        print(f"samedeal-server {version('samedeal')}")
        return
    settings = _settings({name: flag for name, flag in flags.items() if flag not in (None, False)})
    if sys.platform == "win32":
        _fail("The server needs Linux or macOS. On Windows, run it in WSL or Docker.")
    # Imported late, which keeps --help quick.
    from samedeal_server.app.launch import launch

    try:
        launch(settings)
    except StartupError as error:
        _fail(str(error))


def _settings(given: dict[str, Any]) -> Settings:
    for name, value in given.items():
        # Most often a shell variable that isn't set, which must not pass for "no invite key".
        if value == "" != Settings.model_fields[name].default:
            _fail(f"Bad value for {_flag(name)}: it is empty.", status=2)
    stores = {"data_dir", "redis_url"}
    if stores & given.keys():
        # A flag for one store wins over a variable for the other.
        given = dict.fromkeys(stores) | given
    try:
        settings = Settings(**given)
    except ValidationError as error:
        problem = error.errors()[0]
        cause = problem["msg"].removeprefix("Value error, ").rstrip(".")
        if not problem["loc"]:
            _fail(f"{cause}.", status=2)
        name = str(problem["loc"][0])
        source = _flag(name) if name in given else f"SAMEDEAL_{name.upper()}"
        _fail(f"Bad value for {source}: {cause}.", status=2)
    if settings.data_dir and settings.redis_url:
        _fail("Give --data-dir (the embedded Redis) or --redis-url (another), not both.", status=2)
    return settings


def _signature() -> inspect.Signature:
    options = {name: _option(name, field) for name, field in Settings.model_fields.items()}
    options["version"] = bool, typer.Option(False, "--version", help="Show the version and exit.")
    return inspect.Signature(
        [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=option, annotation=kind)
            for name, (kind, option) in options.items()
        ]
    )


def _option(name: str, field: FieldInfo) -> tuple[Any, Any]:
    """Values stay text, so that a flag and its variable pass through the same validation."""
    if field.annotation is bool:
        return bool, typer.Option(False, _flag(name), help=field.description)
    default = (
        ""
        if field.default_factory or field.default in (None, "")
        else f"  [default: {field.default}]"
    )
    return str | None, typer.Option(
        None,
        _flag(name),
        help=f"{field.description}{default}",
        metavar=_PLACEHOLDERS.get(
            name, "N" if field.annotation in (int, float, int | None) else "TEXT"
        ),
    )


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _fail(message: str, status: int = 1) -> NoReturn:
    print(f"samedeal-server: {one_line(message)}", file=sys.stderr)
    raise typer.Exit(status)
