// The line that says what is happening in an event, with its countdown.

/** @import { EventInfo } from "#protocol" */
/** @import { Session } from "../net/session.js" */

import { every, h, setText } from "../ui/dom.js";
import { situation, timeLeft } from "./words.js";

/**
 * @param {Session} session
 * @param {() => EventInfo} latest
 * @param {AbortSignal} until
 */
export function situationLine({ connection, changed }, latest, until) {
  const [words, left] = [h("span", { role: "status" }), h("b", { role: "timer" })];
  function update() {
    const now = connection.now();
    const { text, due } = situation(latest(), now);
    setText(words, text);
    setText(left, due ? timeLeft(due - now) : "");
  }
  changed.on(update, until);
  every(250, until, update);
  return h("p", "situation", words, " ", left);
}
