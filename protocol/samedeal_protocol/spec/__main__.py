"""Write the specification's two files."""

import argparse
import json
from pathlib import Path

from . import asyncapi, schema


def files() -> dict[str, str]:
    """Each file's name and text."""
    documents = {"schema.json": schema(), "asyncapi.json": asyncapi()}
    return {name: json.dumps(document, indent=2) + "\n" for name, document in documents.items()}


def main() -> None:
    parser = argparse.ArgumentParser("python -m samedeal_protocol.spec", description=__doc__)
    parser.add_argument(
        "directory", nargs="?", type=Path, default="protocol", help="where to (default: protocol)"
    )
    directory: Path = parser.parse_args().directory
    for name, text in files().items():
        try:
            (directory / name).write_bytes(text.encode())
        except OSError as error:
            parser.exit(1, f"Can't write {directory / name}: {error.strerror}.\n")
        print(f"Wrote {directory / name}")


if __name__ == "__main__":
    main()
