/** @import { ClientMessage } from "#protocol" */
/** @import { Answer } from "../net/connection.js" */
/** @import { Reading } from "../net/reading.js" */
/** @import { Content } from "./dom.js" */

import { actions, button } from "./controls.js";
import { h, live } from "./dom.js";
import { messageOf } from "./explain.js";

/**
 * The part of a page that shows a reading. It is drawn again whenever the answer has changed, so
 * keep fields that a player types in outside it.
 * @template {ClientMessage} Request
 * @param {Reading<Request>} reading
 * @param {(answer: Answer<Request>, shown: AbortSignal) => Content} draw
 * @param {Content} [meanwhile] Until the first answer.
 */
export const liveAnswer = (reading, draw, meanwhile) =>
  live(
    reading.changed,
    reading.until,
    () => ({ answer: reading.answer, failure: reading.error ? messageOf(reading.error) : null }),
    ({ answer, failure }, shown) => {
      if (answer) return draw(answer, shown);
      if (!failure) return meanwhile;
      return [h("p", "", failure), actions(button("Try again", () => reading.refresh()))];
    },
  );
