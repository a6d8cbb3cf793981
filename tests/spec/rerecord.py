"""Record docs/clients/transcripts.md again: `python -m tests.spec.rerecord`.

The page is its own script. To add a frame, add a line with its `type` alone.
"""

import asyncio

from .pages import DOCS, blocks
from .recording import new_server
from .transcript import play

PAGE = "clients/transcripts.md"


def main():
    page = (DOCS / PAGE).read_text("utf-8")
    for transcript in blocks(PAGE, "transcript"):
        with new_server(countdown=None) as (server, _):
            page = page.replace(transcript, asyncio.run(play(server.ws, transcript, check=False)))
    (DOCS / PAGE).write_text(page, "utf-8")
    print(f"Recorded docs/{PAGE}")


if __name__ == "__main__":
    main()
