"""Every command that prints a table has `--json` and `--csv`."""

import pytest
from typer.main import get_command

from samedeal_client import cli
from samedeal_server.app import admin

# A new command needs both options, or its name here.
WITHOUT_A_TABLE = {
    "samedeal": """play watch analyse token register sign-in recover sign-out password
        recovery-code download delete""",
    "samedeal-admin": """backup restore copy-archive forget-archive forget-races rename ban unban
        strike unstrike recovery-link delete schedule-event cancel-event issue-key revoke-key""",
}


def commands(group):
    for command in group.commands.values():
        yield from commands(command) if hasattr(command, "commands") else [command]


@pytest.mark.parametrize(
    ("program", "app"), [("samedeal", cli._app), ("samedeal-admin", admin.app)]
)
def test_a_command_has_both_options_or_no_table(program, app):
    lacking = [
        command.name
        for command in commands(get_command(app))
        if not {"--json", "--csv"} <= {name for option in command.params for name in option.opts}
    ]
    assert sorted(lacking) == sorted(WITHOUT_A_TABLE[program].split())
