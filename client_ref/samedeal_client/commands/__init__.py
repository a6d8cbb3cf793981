"""The subcommands of `samedeal`."""
