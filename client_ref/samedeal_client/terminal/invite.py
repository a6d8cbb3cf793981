"""A link to give to others, copied and shown as a QR code."""

import segno
from rich.console import RenderableType
from rich.text import Text

from .page import Choice, Page

_QUIET_ZONE = 2


class InvitePage(Page):
    NOTE = "copy the link, and show its QR code"

    def __init__(self, link: str) -> None:
        super().__init__()
        self._invitation = link
        self._code = _qr_code(link)

    def on_mount(self) -> None:
        self.app.copy_to_clipboard(self._invitation)

    def heading(self) -> str:
        return self._invitation

    def body(self) -> RenderableType:
        return self._code

    def choices(self) -> list[Choice]:
        note = "copied, if your terminal allows it"
        return [Choice("escape", "Back", self.app.pop_screen, note)]


def _qr_code(link: str) -> Text:
    """Each line of text holds two rows of the code, black on white whatever the theme."""
    rows = [list(row) for row in segno.make_qr(link, error="l").matrix_iter(border=_QUIET_ZONE)]
    rows.append([0] * len(rows[0]))
    lines = (
        Text(
            "".join(
                " ▀▄█"[bool(upper) + 2 * bool(lower)] for upper, lower in zip(*pair, strict=True)
            ),
            "#000000 on #ffffff",
        )
        for pair in zip(rows[::2], rows[1::2], strict=False)
    )
    return Text("\n").join(lines)
