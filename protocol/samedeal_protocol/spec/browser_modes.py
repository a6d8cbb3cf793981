"""The browser client's copy of the table of modes."""

import json

from ..modes import MODES, Flag

_MODULE = """\
// What each mode of race allows and counts for. samedeal_protocol/modes.py explains the flags.
// Written by `python -m samedeal_protocol.spec`: don't edit.

/** @typedef {{{flags}}} Flag */

/** @type {{Map<string, Flag[]>}} */
// biome-ignore format: one row for each mode
const MODES = new Map([
{rows}
]);

/**
 * A mode that this release doesn't know has no flags.
 * @param {{string | null | undefined}} mode
 * @param {{Flag}} flag
 */
export const hasFlag = (mode, flag) => MODES.get(mode ?? "")?.includes(flag) ?? false;
"""


def browser_modes() -> str:
    return _MODULE.format(
        flags=" | ".join(map(json.dumps, Flag)),
        rows="\n".join(f"  {json.dumps([mode, sorted(flags)])}," for mode, flags in MODES.items()),
    )
