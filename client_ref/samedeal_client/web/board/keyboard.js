// Play by keys, and by the plain clicks that assistive technology sends.

/** @import { Gesture } from "../net/run.js" */
/** @import { Board } from "./board.js" */

import { cardName } from "../games/cards.js";
import { pileName, targetsOf, topOf } from "../games/position.js";
import { announce } from "../ui/notices.js";
import { pileOf } from "./pointer.js";

/** @type {Record<string, number>} */
const SIDEWAYS = { ArrowLeft: -1, ArrowRight: 1 };
/** @type {Record<string, number>} */
const UPRIGHT = { ArrowUp: -1, ArrowDown: 1 };

/**
 * The shortcut that a key press stands for, whatever Shift or the layout make of the digits.
 * @param {KeyboardEvent} event
 */
export function shortcutOf(event) {
  const busy = event.target instanceof Element && event.target.closest("dialog, input, select");
  if (busy || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return "";
  return /^Digit\d$/.test(event.code) ? event.code.slice(-1) : event.key.toLowerCase();
}

/**
 * The pile that an arrow key leads to: the next in reading order, or the nearest in the next row.
 * @param {Board} board
 * @param {string} from
 * @param {string} key
 */
function neighbour({ geometry: { places } }, from, key) {
  const piles = Object.keys(places).sort(
    (a, b) => places[a].y - places[b].y || places[a].x - places[b].x,
  );
  if (key in SIDEWAYS) return piles.at((piles.indexOf(from) + SIDEWAYS[key]) % piles.length);
  /** @param {string} pile */
  const rise = (pile) => (places[pile].y - places[from].y) * UPRIGHT[key];
  /** @param {string} pile */
  const drift = (pile) => Math.abs(places[pile].x - places[from].x);
  return piles
    .filter((p) => rise(p) > 0)
    .sort((a, b) => rise(a) - rise(b) || drift(a) - drift(b))[0];
}

/**
 * @param {Board} board
 * @param {(gesture: Gesture) => void} play
 * @param {AbortSignal} until
 */
export function playByKeyboard(board, play, until) {
  const { element, game } = board;
  /** @type {{pile: string, card: string} | null} */
  let picked = null;

  function putBack() {
    picked = null;
    board.mark("picked", []);
    board.mark("target", []);
  }

  /** @param {string} pile */
  function pickUp(pile) {
    const { position } = board;
    const card = position && topOf(position, pile);
    if (!card) {
      play({ kind: "tap", pile });
      return;
    }
    picked = { pile, card };
    const targets = targetsOf(game, position, pile);
    board.mark("picked", [pile]);
    board.mark("target", targets);
    const places = targets.map(pileName).join(", ");
    announce(`Picked up ${cardName(card)}. ${places ? `It fits ${places}` : "It fits nowhere"}.`);
  }

  /**
   * @param {string} pile
   * @param {boolean} choosing Whether the player will name the target.
   */
  function press(pile, choosing) {
    const held = picked;
    putBack();
    if (held && held.pile !== pile) play({ kind: "carry", ...held, target: pile, count: 1 });
    else if (held) announce("Put back.");
    else if (choosing) pickUp(pile);
    else play({ kind: "tap", pile });
  }

  element.addEventListener("pointerdown", () => {
    putBack();
    element.classList.remove("keyed");
  });
  element.addEventListener("click", (event) => {
    const pile = pileOf(event);
    const byPointer = event.detail > 0 || (event instanceof PointerEvent && event.pointerType);
    if (pile && !byPointer) press(pile, false);
  });
  // Some browsers click a button when Space comes up, even though its going down was handled.
  element.addEventListener("keyup", (event) => event.key === " " && event.preventDefault());

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const [key, focused] = [shortcutOf(event), pileOf(event)];
    if (Object.hasOwn(game.keys, key)) press(game.keys[key], event.shiftKey);
    else if (key === " " && focused) press(focused, true);
    else if (key === "escape" && picked) press(picked.pile, false);
    else if (key && (event.key in SIDEWAYS || event.key in UPRIGHT)) {
      board.piles.get((focused ? neighbour(board, focused, event.key) : "w") ?? "")?.focus();
    } else return;
    event.preventDefault();
    element.classList.add("keyed");
  }
  document.addEventListener("keydown", onKey, { signal: until });
}
