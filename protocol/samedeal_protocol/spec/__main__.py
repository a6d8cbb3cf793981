"""Write the specification's files, the reference page and the browser's tables into a checkout."""

import argparse
import json
from pathlib import Path

from . import asyncapi, schema
from .browser_lessons import browser_lessons
from .browser_modes import browser_modes
from .reference import reference


def files() -> dict[str, str]:
    """Each file's path and text."""
    return {
        "protocol/schema.json": json.dumps(schema(), indent=2) + "\n",
        "protocol/asyncapi.json": json.dumps(asyncapi(), indent=2) + "\n",
        "docs/clients/messages.md": reference(),
        "client_ref/samedeal_client/web/games/modes.js": browser_modes(),
        "client_ref/samedeal_client/web/table/lessons.js": browser_lessons(),
    }


def main() -> None:
    parser = argparse.ArgumentParser("python -m samedeal_protocol.spec", description=__doc__)
    parser.add_argument("root", nargs="?", type=Path, default=".", help="the checkout (default: .)")
    root: Path = parser.parse_args().root
    for name, text in files().items():
        try:
            (root / name).write_bytes(text.encode())
        except OSError as error:
            parser.exit(1, f"Can't write {root / name}: {error.strerror}. Is that the checkout?\n")
        print(f"Wrote {root / name}")


if __name__ == "__main__":
    main()
