// The banner for whatever needs the player's attention, and the sounds that call them to it.

/** @import { Session } from "../net/session.js" */

import { Emitter } from "../net/emitter.js";
import { sound } from "../table/sounds.js";
import { liveNotice, nextDeadline, noticeLine, showTimesLeft } from "./attention.js";
import { dialogNotice } from "./controls.js";
import { every, live } from "./dom.js";

const FOR_EVER = new AbortController().signal;
const TICKING_S = 5;

/** @param {Session} session */
function countDown(session) {
  const ticks = new Emitter();
  dialogNotice.append(
    live(
      ticks,
      FOR_EVER,
      () => nextDeadline(session),
      (notice) => notice && noticeLine(session, notice),
    ),
  );
  let before = Infinity;
  every(200, FOR_EVER, () => {
    ticks.emit();
    showTimesLeft(session);
    const { due = Infinity } = nextDeadline(session) || {};
    const left = Math.ceil((due - session.connection.now()) / 1000);
    if (left < before && left > 0 && left <= TICKING_S) sound("tick");
    before = left;
  });
}

/** @param {Session} session */
export function mountBanner(session) {
  document.getElementById("banner")?.append(liveNotice(session, FOR_EVER));
  countDown(session);
  session.seated.on(({ resumed }) => {
    if (!resumed && document.hidden) sound("start");
  });
}
