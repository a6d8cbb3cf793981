"""What the commands and the terminal both do and say about the player's account."""

import datetime
import json
import os
import platform
from pathlib import Path

from samedeal_protocol.messages import Device
from samedeal_protocol.printable import plain

from .address import parse_addresses
from .client import Client
from .errors import SamedealError

KEEP_THE_CODE = (
    "Keep it somewhere safe. It sets a new password if you lose yours, works once, "
    "and won't be shown again."
)
DELETING = (
    "Your ratings, streaks and history go for good, and others' replays show an anonymous player."
)


def device_name() -> str:
    return f"Terminal on {platform.system().replace('Darwin', 'macOS') or 'a computer'}"


def device_line(device: Device) -> str:
    seen = datetime.datetime.fromtimestamp(device.seen_at / 1000)
    when = "this device" if device.current else f"last seen {seen:%Y-%m-%d %H:%M}"
    return f"{plain(device.name or 'Unnamed')}, {when}"


def plain_text_warning(client: Client) -> str | None:
    address = parse_addresses(client.server)[0]
    if address.secure or address.loopback:
        return None
    return "This connection isn't encrypted, so others on the network can read your password."


async def what_would_be_left(client: Client) -> str | None:
    """A sentence if the client's player is a guest with results, who has no other way back in."""
    profile = await client.profile(limit=1)
    if profile.player.handle or not profile.total:
        return None
    races = f"{profile.total:,} race{'s' * (profile.total != 1)}"
    return (
        f"You are the guest {plain(profile.player.name)} here, with {races} that won't come along."
    )


async def save_data(client: Client, path: Path) -> int:
    """Write the player's download to a new private file, and give the number of races in it."""
    data = await client.export_data()
    try:
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        with open(descriptor, "w", encoding="utf-8") as file:
            file.write(json.dumps(data, ensure_ascii=False) + "\n")
    except OSError as error:
        raise SamedealError(f"Can't write {path}: {error.strerror}.") from None
    return len(data["races"])


def data_file_name() -> Path:
    return Path(f"samedeal-{datetime.datetime.now():%Y-%m-%d-%H%M%S}.json")
