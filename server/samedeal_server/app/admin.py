"""The `samedeal-admin` command. It works on the store, so every node sees a change at once."""

import typer

from . import (
    admin_accounts,
    admin_keys,
    archive_commands,
    backup,
    look_up,
    moderate,
    schedule,
    suspects,
)

app = typer.Typer(
    help="Look after a Samedeal server.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    backup.backup,
    backup.restore,
    archive_commands.copy_archive,
    archive_commands.forget_archive,
    archive_commands.forget_races,
    suspects.suspects,
    look_up.find,
    look_up.show,
    look_up.replay,
    moderate.rename,
    moderate.ban,
    moderate.unban,
    moderate.strike,
    moderate.unstrike,
    admin_accounts.recovery_link,
    admin_accounts.delete,
    look_up.log,
    schedule.schedule_event,
    schedule.events,
    schedule.cancel_event,
    admin_keys.issue_key,
    admin_keys.keys,
    admin_keys.revoke_key,
):
    app.command()(command)


def main() -> None:
    app()
