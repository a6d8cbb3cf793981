"""The `samedeal` command."""

import io
import sys
from typing import Annotated, NoReturn

import typer

from samedeal_protocol.games import UnknownGame
from samedeal_protocol.printable import plain

from .arena import arena
from .commands.account import account
from .commands.analyse import analyse
from .commands.bot import bot
from .commands.demo import demo
from .commands.event import event
from .commands.play import play, watch
from .commands.profile import follow, profile, unfollow
from .commands.results import leaderboard, replay, verify
from .commands.signing_in import token
from .errors import InviteRequired, Replaced, SamedealError
from .strategy import StrategyError

__all__ = ["main"]

_app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in (
    play,
    watch,
    bot,
    demo,
    arena,
    leaderboard,
    event,
    profile,
    follow,
    unfollow,
    replay,
    verify,
    analyse,
    token,
):
    _app.command()(_command)
_app.add_typer(account, name="account")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"samedeal {version('samedeal')}")
        raise typer.Exit


@_app.callback()
def _samedeal(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Race other people at solitaire on the identical deal."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Names come in any script, and not every terminal or pipe is UTF-8.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        _app(prog_name="samedeal")
    except StrategyError as error:
        _fail("\n".join(map(plain, str(error).splitlines())))
    except Replaced as error:
        _fail(f"{error} Run the command again to take the seat back.")
    except InviteRequired as error:
        _fail(f"{plain(str(error))} Give the key with --invite, or `samedeal account sign-in`.")
    except (SamedealError, UnknownGame) as error:
        _fail(plain(str(error)))


def _fail(message: str) -> NoReturn:
    print(f"samedeal: {message}", file=sys.stderr)
    sys.exit(1)
