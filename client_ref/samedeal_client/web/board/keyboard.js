// Play by keys, and by the plain clicks that assistive technology sends.

/** @import { Gesture, Named } from "../games/gestures.js" */
/** @import { Board } from "./board.js" */

import { cardName, RANKS, rankName } from "../games/cards.js";
import { deepestGrip, targetsOf } from "../games/gestures.js";
import { pileName } from "../games/position.js";
import { announce } from "../ui/notices.js";
import { pileOf } from "./pointer.js";

/** @type {Record<string, number>} */
const SIDEWAYS = { ArrowLeft: -1, ArrowRight: 1 };
/** @type {Record<string, number>} */
const UPRIGHT = { ArrowUp: -1, ArrowDown: 1 };

/**
 * The shortcut that a key press stands for. A key that types no Latin letter, as on a Russian
 * layout, counts as the key in its place on a US keyboard.
 * @param {KeyboardEvent} event
 * @param {Element} [board] Keys pressed in a dialog count only if it holds this.
 */
export function shortcutOf(event, board) {
  const field = event.target instanceof Element && event.target.closest("dialog, input, select");
  const busy = field && !field.contains(board ?? null);
  if (busy || event.ctrlKey || event.metaKey || event.altKey) return "";
  const { key, code } = event;
  if (event.repeat && !key.startsWith("Arrow")) return "";
  if (/^Digit\d$/.test(code)) return code.slice(-1);
  if (/^[a-z?]$/i.test(key)) return key.toLowerCase();
  if (code === "Slash" && event.shiftKey) return "?";
  return (/^Key[A-Z]$/.test(code) ? code.slice(-1) : key).toLowerCase();
}

/** @param {string} key The rank that it names: 0 is a ten, as T is. */
const rankFor = (key) => [...RANKS].find((rank) => rank === key.replace("0", "t").toUpperCase());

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
  /** @type {{pile: string, named?: Named} | null} Without a named card, whichever run fits. */
  let picked = null;
  /** Whether the focus has gone to look for a target since the cards were picked up. */
  let aiming = false;

  /** @param {string} pile */
  const cardsOf = (pile) => board.position?.piles[pile] ?? [];
  /** @param {string} pile */
  const isChain = (pile) => !!game.chains?.includes(pile);

  /** @param {string} pile */
  const mayPickUp = (pile) =>
    !!board.position?.piles[pile] && deepestGrip(game, board.position, pile) < cardsOf(pile).length;

  function startAiming() {
    aiming = true;
  }

  function putBack() {
    picked = null;
    board.mark("picked", []);
    board.mark("target", []);
  }

  /**
   * @param {string} pile
   * @param {number} [index]
   */
  function pickUp(pile, index) {
    const [{ position }, cards] = [board, cardsOf(pile)];
    if (!position) return;
    const from = index ?? (isChain(pile) ? cards.length - 1 : deepestGrip(game, position, pile));
    const sure = index !== undefined || from >= cards.length - 1;
    picked = { pile, named: sure ? { index: from, card: cards[from] } : undefined };
    aiming = false;
    const targets = targetsOf(game, position, pile, index);
    board.mark("picked", [pile], { [pile]: from });
    board.mark("target", targets);
    const places = targets.map(pileName).join(", ");
    const more = from < cards.length - 1 ? ` and ${cards.length - 1 - from} more` : "";
    const fit = places ? `It fits ${places}` : "It fits nowhere";
    const how = isChain(pile) && index === undefined ? " Name a rank to slide to." : "";
    announce(`Picked up ${cardName(cards[from])}${more}. ${fit}.${how}`);
  }

  /**
   * @param {string} pile
   * @param {boolean} choosing Whether the player will name the target.
   */
  function press(pile, choosing) {
    const held = picked;
    putBack();
    if (held?.pile === pile) {
      if (choosing) announce("Put back.");
      else play({ kind: "tap", ...held });
    } else if (held && (!isChain(held.pile) || isChain(pile))) {
      play({ kind: "carry", ...held, target: pile });
    } else if ((choosing || isChain(pile)) && mayPickUp(pile)) pickUp(pile);
    else play({ kind: "tap", pile });
  }

  /**
   * Take one card more or fewer.
   * @param {{pile: string, named?: Named}} held
   * @param {number} by
   */
  function regrip({ pile, named }, by) {
    const deepest = board.position ? deepestGrip(game, board.position, pile) : 0;
    const index = Math.max((named?.index ?? deepest) + by, deepest);
    pickUp(pile, Math.min(index, cardsOf(pile).length - 1));
  }

  /**
   * Slide a chain to its nearest card of a rank.
   * @param {string} pile
   * @param {string} rank
   */
  function slideTo(pile, rank) {
    putBack();
    const cards = cardsOf(pile);
    const index = cards.map((card) => card[0]).lastIndexOf(rank);
    if (index >= 0) play({ kind: "tap", pile, named: { index, card: cards[index] } });
    else {
      board.shake(pile);
      announce(`There is no ${rankName(rank)} in ${pileName(pile)}.`);
    }
  }

  /** @param {string} pile The arrow keys that run along its cards, if it has a choice of them. */
  function arrowsAlong(pile) {
    const { position } = board;
    if (!position || deepestGrip(game, position, pile) >= cardsOf(pile).length - 1) return {};
    return isChain(pile) ? SIDEWAYS : UPRIGHT;
  }

  element.addEventListener("pointerdown", () => {
    putBack();
    element.classList.remove("keyed");
  });
  document.addEventListener("focusin", startAiming, { signal: until });
  element.addEventListener("click", (event) => {
    const pile = pileOf(event);
    const byPointer = event.detail > 0 || (event instanceof PointerEvent && event.pointerType);
    if (pile && !byPointer) press(pile, false);
  });
  // Some browsers click a button when Space comes up, even though its going down was handled.
  element.addEventListener("keyup", (event) => event.key === " " && event.preventDefault());

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const [key, focused] = [shortcutOf(event, element), pileOf(event)];
    if (!key) return;
    const [rank, pile] = [rankFor(key), Object.hasOwn(game.keys, key) && game.keys[key]];
    const inHand = aiming ? null : picked;
    const along = inHand && arrowsAlong(inHand.pile)[event.key];
    if (picked && isChain(picked.pile) && rank) slideTo(picked.pile, rank);
    else if (pile) {
      // A chain's key names no card, so it only ever picks the chain up.
      if (picked && isChain(picked.pile)) putBack();
      press(pile, event.shiftKey);
    } else if (key === " " && focused) press(focused, true);
    else if (key === "escape" && picked) press(picked.pile, true);
    else if (inHand && key === "enter") press(inHand.pile, false);
    else if (inHand && along) regrip(inHand, along);
    else if (event.key in SIDEWAYS || event.key in UPRIGHT) {
      const next = focused ? neighbour(board, focused, event.key) : (game.keys.w ?? game.keys[1]);
      board.piles.get(next ?? "")?.element.focus();
    } else return;
    event.preventDefault();
    element.classList.add("keyed");
  }
  document.addEventListener("keydown", onKey, { signal: until });
}
