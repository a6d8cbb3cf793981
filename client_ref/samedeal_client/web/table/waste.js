// The whole waste, laid out beside the table, so that remembering it is no advantage.

/** @import { Race } from "../net/race.js" */
/** @import { Session } from "../net/session.js" */

import { drawCard } from "../board/card.js";
import { shortcutOf } from "../board/keyboard.js";
import { cardName } from "../games/cards.js";
import { button, icon } from "../ui/controls.js";
import { h, live } from "../ui/dom.js";

/** @param {string} card */
const item = (card) => h("li", "", drawCard(card, true), h("span", "unseen", cardName(card)));

/**
 * @param {Session} session
 * @param {Race} race
 * @param {AbortSignal} until
 */
export function wasteSpread(session, race, until) {
  const sheet = h("div", { class: "waste-spread", hidden: true, tabindex: 0, role: "group" });
  sheet.ariaLabel = "The whole waste";
  sheet.append(
    live(
      session.changed,
      until,
      () => (sheet.hidden ? [] : (race.run?.position.piles.w ?? [])),
      (cards) => [
        h("p", "", cards.length ? "The waste, from its bottom card up" : "The waste is empty"),
        h("ol", "", cards.map(item)),
      ],
    ),
  );
  /** @param {boolean} open */
  function spread(open) {
    if (open !== !!sheet.hidden) return;
    sheet.hidden = !open;
    toggle.ariaExpanded = String(open);
    session.changed.emit();
  }
  const toggle = button([icon("cards"), "Waste"], () => spread(!!sheet.hidden));
  toggle.ariaExpanded = "false";
  sheet.addEventListener("click", () => spread(false));
  document.addEventListener("keydown", (event) => shortcutOf(event) === "escape" && spread(false), {
    signal: until,
  });
  // Its button is disabled once the run has ended.
  session.changed.on(() => race.playing || spread(false), until);
  return { sheet, toggle };
}
