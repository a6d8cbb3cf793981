// The table, for play, watching and replays. It holds no rules: it is shown positions, and
// animates the difference between one and the next.

/** @import { Game, Position } from "../games/position.js" */
/** @import { Point } from "./geometry.js" */

import { cardName, rankName, UNKNOWN } from "../games/cards.js";
import { isFoundation, pileName, STOCK } from "../games/position.js";
import { fill, h, prefersStillness, setText } from "../ui/dom.js";
import { capital, plural } from "../ui/words.js";
import { drawCard, drawRank, paintCard } from "./card.js";
import { Geometry } from "./geometry.js";

const FLIGHT_MS = 190;
const LONGEST_STAGGER_MS = 320;
const IN_FLIGHT = 200;

/** @param {Point} point */
const translation = ({ x, y }) => `${Math.round(x)}px ${Math.round(y)}px`;

/** @param {Position} position */
const passesLeft = ({ redeals }) =>
  redeals ? `${redeals} more ${redeals > 1 ? "passes" : "pass"}` : "Last pass";

/**
 * @param {Position} position
 * @param {string} pile
 */
function describe(position, pile) {
  const name = capital(pileName(pile));
  if (pile === STOCK) {
    return `${name}: ${plural(position.stock.length, "card")}. ${passesLeft(position)}`;
  }
  const cards = position.piles[pile].map(cardName).reverse();
  if (!cards.length) {
    const starts = isFoundation(pile) && position.base;
    return `${name}: empty${starts ? `, starts with ${rankName(starts)}` : ""}`;
  }
  const under = cards.slice(1, 10).join(", ");
  return `${name}: ${cards[0]}${under && `. ${plural(cards.length, "card")}, over ${under}`}`;
}

export class Board {
  /** @type {Position | null} */
  position = null;
  /** @type {Map<string, HTMLElement>} Each pile's patch of the table. */
  piles = new Map();
  /** @type {Map<string, HTMLElement[]>} */
  #cards = new Map();
  /** @type {Map<string, HTMLElement>} The words on and around each pile, its caption first. */
  #legends = new Map();
  /** @type {Set<HTMLElement>} Cards that the pointer has, which stay where it puts them. */
  #held = new Set();
  #layer = h("div", "cards");
  #stockCount = h("span", "stock-count");
  #passes = h("span", "passes");

  /**
   * @param {Game} game
   * @param {{label: string, playable?: boolean, until: AbortSignal}} options
   */
  constructor(game, { label, playable = false, until }) {
    this.game = game;
    this.geometry = new Geometry(game, 0, 0);
    this.element = h("div", { class: "board", role: "group", "aria-label": label });
    for (const [pile, { caption, print }] of Object.entries(this.geometry.places)) {
      const patch = playable ? h("button", { type: "button" }) : h("div", { role: "img" });
      patch.className = "pile";
      patch.dataset.pile = pile;
      patch.ariaLabel = pileName(pile);
      patch.append(h("span", "slot"));
      const key = Object.keys(game.keys).find((name) => game.keys[name] === pile);
      const legend = h(
        "div",
        { class: "legend", "aria-hidden": "true" },
        h("span", "caption", caption),
        playable && print && h("span", "print", print),
        playable && key && h("span", "key", key),
        pile === STOCK && [this.#stockCount, this.#passes],
      );
      this.piles.set(pile, patch);
      this.#legends.set(pile, legend);
      this.#cards.set(pile, []);
      this.element.append(patch, legend);
    }
    this.element.append(this.#layer);
    /** @type {Promise<void>} Resolves once the board is on the page. */
    this.sized = new Promise((resolve) => {
      const sizes = new ResizeObserver(([{ contentRect }]) => resolve(this.#resize(contentRect)));
      sizes.observe(this.element);
      until.addEventListener("abort", () => sizes.disconnect());
    });
  }

  /** @param {Position} position */
  show(position) {
    if (position === this.position) return;
    const before = this.position;
    this.position = position;
    const { arrivals, leavers } = this.#match(position);
    for (const [order, card] of arrivals.entries()) {
      const delay = order * Math.min(28, LONGEST_STAGGER_MS / arrivals.length);
      this.#fly(card, arrivals.length > 2 ? delay : 0);
    }
    const toStock = !!before && position.stock.length > before.stock.length;
    for (const [order, card] of leavers.entries()) this.#dismiss(card, toStock, order);
    this.#placeCards();
    this.#label(position);
  }

  /**
   * Give exactly these piles a mark, such as `target`.
   * @param {string} mark
   * @param {string[]} piles
   */
  mark(mark, piles) {
    for (const card of this.#layer.querySelectorAll(`.${mark}`)) card.classList.remove(mark);
    for (const [pile, patch] of this.piles) patch.classList.toggle(mark, piles.includes(pile));
    for (const pile of piles) this.#cards.get(pile)?.at(-1)?.classList.add(mark);
  }

  /** @param {string} pile Its move was refused. */
  shake(pile) {
    const element = this.#cards.get(pile)?.at(-1) ?? this.piles.get(pile);
    const frames = prefersStillness()
      ? { opacity: [1, 0.6, 1] }
      : { transform: [0, -5, 5, -3, 0].map((x) => `translateX(${x}px)`) };
    element?.animate(frames, 240);
  }

  /**
   * Lift the top cards of a pile away from their places.
   * @param {string} pile
   * @param {number} count
   * @param {Point} by
   */
  hold(pile, count, by) {
    const cards = this.#cards.get(pile) ?? [];
    const spots = this.geometry.spots(pile, cards.length);
    for (let index = Math.max(cards.length - count, 0); index < cards.length; index++) {
      const [card, { x, y }] = [cards[index], spots[index]];
      this.#held.add(card);
      card.classList.add("held");
      card.style.zIndex = String(2 * IN_FLIGHT + index);
      card.style.translate = translation({ x: x + by.x, y: y + by.y });
    }
  }

  release() {
    for (const card of this.#held) {
      card.classList.remove("held");
      this.#fly(card, 0);
    }
    this.#held.clear();
    this.#placeCards();
  }

  /** Throw the cards in the air, for a clear. */
  celebrate() {
    if (prefersStillness()) return;
    const reach = this.element.clientHeight;
    for (const [order, card] of [...this.#cards.values()].flat().reverse().entries()) {
      const [x, turn] = [(Math.random() - 0.6) * reach, (Math.random() - 0.5) * 540];
      const transform = [
        "none",
        `translate(${x / 2}px, ${-reach * 0.25 * Math.random()}px) rotate(${turn / 2}deg)`,
        `translate(${x}px, ${reach * 1.3}px) rotate(${turn}deg)`,
      ];
      const delay = 250 + (order * 600) / this.game.cards;
      card.animate(
        { transform, offset: [0, 0.35], easing: ["ease-out", "ease-in"] },
        { duration: 900, delay, fill: "forwards" },
      );
    }
  }

  /**
   * Give every card of the position an element, reusing those of cards that only moved.
   * @param {Position} position
   */
  #match(position) {
    /** @type {HTMLElement[]} */
    const leavers = [];
    for (const [pile, cards] of Object.entries(position.piles)) {
      const shown = this.#cards.get(pile) ?? [];
      const differs = shown.findIndex(
        ({ dataset }, index) =>
          index >= cards.length || (dataset.card !== UNKNOWN && dataset.card !== cards[index]),
      );
      if (differs >= 0) leavers.push(...shown.splice(differs).reverse());
    }
    /** @type {HTMLElement[]} */
    const arrivals = [];
    for (const [pile, cards] of Object.entries(position.piles)) {
      const shown = this.#cards.get(pile) ?? [];
      for (const [index, card] of cards.entries()) {
        if (!shown[index]) {
          const moved = leavers.findIndex(({ dataset }) => dataset.card === card);
          shown[index] = moved < 0 ? this.#fromStock() : leavers.splice(moved, 1)[0];
          arrivals.push(shown[index]);
        }
        if (shown[index].dataset.card !== card) this.#turnUp(shown[index], card);
      }
    }
    // Reading the layout makes new cards start from the stock rather than appear at their ends.
    if (arrivals.length) this.#layer.getBoundingClientRect();
    return { arrivals, leavers };
  }

  #fromStock() {
    const card = drawCard(UNKNOWN);
    card.style.translate = translation(this.geometry.spots(STOCK, 1)[0]);
    this.#layer.append(card);
    return card;
  }

  /**
   * @param {HTMLElement} element
   * @param {string} card
   */
  #turnUp(element, card) {
    paintCard(element, card, this.geometry.small);
    if (!prefersStillness())
      element.animate({ transform: ["translateX(35%) scaleX(0.3)", "none"] }, 110);
  }

  /**
   * Keep a card above the others while it travels.
   * @param {HTMLElement} card
   * @param {number} delay
   */
  #fly(card, delay) {
    if (prefersStillness()) return;
    const zIndex = [IN_FLIGHT, IN_FLIGHT];
    card.style.transitionDelay = `${delay}ms`;
    card.animate({ zIndex }, { duration: FLIGHT_MS, delay, composite: "add" }).onfinish = () => {
      card.style.transitionDelay = "";
    };
  }

  /**
   * @param {HTMLElement} card
   * @param {boolean} toStock
   * @param {number} order
   */
  #dismiss(card, toStock, order) {
    this.#held.delete(card);
    if (!toStock || prefersStillness()) {
      card.remove();
      return;
    }
    const delay = Math.min(order * 10, LONGEST_STAGGER_MS / 2);
    card.className = "card leaving";
    card.style.transitionDelay = `${delay}ms`;
    card.style.translate = translation(this.geometry.spots(STOCK, 1)[0]);
    setTimeout(() => card.remove(), FLIGHT_MS + delay);
  }

  #placeCards() {
    for (const [pile, cards] of this.#cards) {
      const spots = this.geometry.spots(pile, cards.length);
      for (const [index, card] of cards.entries()) {
        if (this.#held.has(card)) continue;
        card.style.translate = translation(spots[index]);
        card.style.scale = String(this.geometry.places[pile].scale ?? 1);
        card.style.zIndex = String(index + 1);
        // Dozens of shadows in one spot add up to a black rim.
        card.classList.toggle("covered", index > 1 && spots[index] === spots[index - 1]);
      }
    }
  }

  /** @param {Position} position */
  #label(position) {
    const { stock, redeals, piles, base } = position;
    for (const [pile, patch] of this.piles) {
      patch.ariaLabel = describe(position, pile);
      patch.classList.toggle("empty", !(pile === STOCK ? stock : piles[pile]).length);
      patch.classList.toggle("busy", piles[pile]?.length > 1);
      const slot = patch.children[0];
      if (base && isFoundation(pile) && !slot.firstChild) fill(slot, drawRank(base));
    }
    for (const [pile, legend] of this.#legends) {
      const [name, caption] = [this.geometry.places[pile].caption, legend.children[0]];
      if (!name || pile === STOCK) continue;
      if (!isFoundation(pile)) setText(caption, `${name} · ${piles[pile].length}`);
      else if (base) setText(caption, `${name} · base ${rankName(base)}`);
    }
    setText(this.#stockCount, String(stock.length || (redeals && piles.w.length ? "↻" : 0)));
    setText(this.#passes, passesLeft(position));
  }

  /** @param {DOMRectReadOnly} size */
  #resize({ width, height }) {
    const geometry = new Geometry(this.game, width, height);
    if (geometry.small !== this.geometry.small) {
      for (const card of [...this.#cards.values()].flat()) {
        paintCard(card, card.dataset.card ?? UNKNOWN, geometry.small);
      }
    }
    this.geometry = geometry;
    this.element.style.setProperty("--card", `${geometry.card}px`);
    for (const [pile, patch] of this.piles) {
      const box = geometry.box(pile);

      patch.dataset.fan = geometry.places[pile].fan ?? "none";
      for (const { style } of [patch, this.#legends.get(pile) ?? patch]) {
        Object.assign(style, { left: `${Math.round(box.x)}px`, top: `${Math.round(box.y)}px` });
        Object.assign(style, { width: `${box.width}px`, height: `${box.height}px` });
        style.setProperty("--card", `${geometry.cardIn(pile)}px`);
      }
    }
    this.#layer.classList.add("still");
    this.#placeCards();
    this.#layer.getBoundingClientRect();
    this.#layer.classList.remove("still");
  }
}
