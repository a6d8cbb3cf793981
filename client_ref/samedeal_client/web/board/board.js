// The table, for play, watching and replays. It holds no rules: it is shown positions, and
// animates the difference between one and the next.

/** @import { Game } from "../games/game.js" */
/** @import { Position } from "../games/position.js" */
/** @import { Point } from "./geometry.js" */

import { FACE_DOWN, UNKNOWN } from "../games/cards.js";
import { isFoundation, parseMove, STOCK } from "../games/position.js";
import { h, prefersStillness } from "../ui/dom.js";
import { drawCard, paintCard } from "./card.js";
import { Geometry } from "./geometry.js";
import { Patch } from "./patch.js";

const FLIGHT_MS = 190;
const LONGEST_STAGGER_MS = 320;
const WINNING_STAGGER_MS = 600;
const IN_FLIGHT = 200;

/** @param {Point} point */
const translation = ({ x, y }) => `${Math.round(x)}px ${Math.round(y)}px`;

/** @param {HTMLElement} element */
const cardOf = (element) => element.dataset.card ?? UNKNOWN;

/**
 * Whether an element that shows one of these can show the other by turning over.
 * @param {string} shown
 * @param {string} card
 */
const mayBecome = (shown, card) => [card, UNKNOWN, FACE_DOWN].includes(shown) || card === FACE_DOWN;

export class Board {
  /** @type {Position | null} */
  position = null;
  /** @type {Map<string, Patch>} */
  piles = new Map();
  /** @type {Map<string, HTMLElement[]>} Each pile's cards, face down and then face up. */
  #cards = new Map();
  /** @type {Set<HTMLElement>} Cards that the pointer has, which stay where it puts them. */
  #held = new Set();
  #layer = h("div", "cards");
  /** When the cards now in flight will have landed. */
  #landsAt = 0;

  /**
   * @param {Game} game
   * @param {{label: string, playable?: boolean, until: AbortSignal}} options
   */
  constructor(game, { label, playable = false, until }) {
    this.game = game;
    this.playable = playable;
    this.geometry = new Geometry(game, 0, 0);
    this.element = h("div", { class: "board", role: "group", "aria-label": label });
    for (const pile of Object.keys(this.geometry.places)) {
      const patch = new Patch(game, pile, playable);
      this.piles.set(pile, patch);
      this.#cards.set(pile, []);
      this.element.append(patch.element, patch.legend);
    }
    this.element.append(this.#layer);
    const hand = new MutationObserver(() => this.#resize());
    hand.observe(document.documentElement, { attributeFilter: ["data-hand"] });
    until.addEventListener("abort", () => hand.disconnect());
    /** @type {Promise<void>} Resolves once the board is on the page. */
    this.sized = new Promise((resolve) => {
      const sizes = new ResizeObserver(() => resolve(this.#resize()));
      sizes.observe(this.element);
      until.addEventListener("abort", () => sizes.disconnect());
    });
  }

  /**
   * @param {Position} position
   * @param {boolean} [still] Whether to skip the animation.
   */
  show(position, still = false) {
    if (position === this.position) return;
    const before = this.position;
    this.position = position;
    this.#layer.classList.toggle("still", still || !this.element.isConnected);
    const { arrivals, leavers } = this.#match(position);
    // Cards that were moved together fly together. Others leave one after another.
    const inTurn = arrivals.filter(({ dealt, pile }) => dealt || isFoundation(pile));
    const longest = position.score === this.game.cards ? WINNING_STAGGER_MS : LONGEST_STAGGER_MS;
    const gap = inTurn.length > 2 ? Math.min(28, longest / inTurn.length) : 0;
    for (const arrival of arrivals)
      this.#fly(arrival.card, gap * Math.max(inTurn.indexOf(arrival), 0));
    this.#landsAt = performance.now() + gap * inTurn.length + FLIGHT_MS;
    const toStock = !!before && position.stock.length > before.stock.length;
    for (const [order, card] of leavers.entries()) this.#dismiss(card, toStock, order);
    this.#placeCards();
    for (const patch of this.piles.values()) patch.show(position);
  }

  /**
   * Where the face-up cards of a pile lie, bottom to top.
   * @param {string} pile
   */
  spots(pile) {
    const cards = (this.#cards.get(pile) ?? []).map(cardOf);
    return this.geometry.spots(pile, cards).filter((_, index) => cards[index] !== FACE_DOWN);
  }

  /**
   * Give exactly these piles a mark, such as `target`.
   * @param {string} mark
   * @param {string[]} piles
   * @param {Record<string, number>} [from] Where more than its top card is marked, from which.
   */
  mark(mark, piles, from = {}) {
    for (const card of this.#layer.querySelectorAll(`.${mark}`)) card.classList.remove(mark);
    for (const [pile, { element }] of this.piles)
      element.classList.toggle(mark, piles.includes(pile));
    for (const pile of piles) {
      for (const card of this.#faceUp(pile).slice(from[pile] ?? -1)) card.classList.add(mark);
    }
  }

  /** @param {string[]} moves Those of one gesture: mark what to tap, and where the cards go. */
  hint(moves) {
    const { source = STOCK, target = "", count = 1 } = parseMove(moves[0] ?? "") ?? {};
    this.mark("hinted", moves.length ? [source] : [], { [source]: -count * moves.length });
    this.mark("hinted-target", target ? [target] : []);
  }

  /** @param {string} pile Its move was refused. */
  shake(pile) {
    const element = this.#cards.get(pile)?.at(-1) ?? this.piles.get(pile)?.element;
    const frames = prefersStillness()
      ? { opacity: [1, 0.6, 1] }
      : { transform: [0, -5, 5, -3, 0].map((x) => `translateX(${x}px)`) };
    element?.animate(frames, 240);
  }

  /**
   * Lift a face-up card, and those on it, away from their places.
   * @param {string} pile
   * @param {number} from
   * @param {Point} by
   */
  hold(pile, from, by) {
    const spots = this.spots(pile);
    for (const [index, card] of [...this.#faceUp(pile).entries()].slice(from)) {
      this.#held.add(card);
      card.classList.add("held");
      card.style.zIndex = String(2 * IN_FLIGHT + index);
      card.style.translate = translation({ x: spots[index].x + by.x, y: spots[index].y + by.y });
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
    const wait = Math.max(this.#landsAt - performance.now(), 0) + 60;
    for (const [order, card] of [...this.#cards.values()].flat().reverse().entries()) {
      const [x, turn] = [(Math.random() - 0.6) * reach, (Math.random() - 0.5) * 540];
      const transform = [
        "none",
        `translate(${x / 2}px, ${-reach * 0.25 * Math.random()}px) rotate(${turn / 2}deg)`,
        `translate(${x}px, ${reach * 1.3}px) rotate(${turn}deg)`,
      ];
      const delay = wait + (order * 400) / this.game.cards;
      card.animate(
        { transform, offset: [0, 0.35], easing: ["ease-out", "ease-in"] },
        { duration: 900, delay, fill: "forwards" },
      );
    }
  }

  get #still() {
    return prefersStillness() || this.#layer.classList.contains("still");
  }

  /** @param {string} pile */
  #faceUp(pile) {
    return (this.#cards.get(pile) ?? []).filter((card) => cardOf(card) !== FACE_DOWN);
  }

  /**
   * Give every card of the position an element, reusing those of cards that only moved.
   * @param {Position} position
   */
  #match({ piles, hidden }) {
    const changes = Object.entries(piles).map(([pile, faceUp]) => ({
      pile,
      cards: [...(hidden[pile] ?? []).map(() => FACE_DOWN), ...faceUp],
      shown: this.#cards.get(pile) ?? [],
    }));
    const leavers = changes.flatMap(({ cards, shown }) => {
      const differs = shown.findIndex(
        (element, index) => index >= cards.length || !mayBecome(cardOf(element), cards[index]),
      );
      return differs < 0 ? [] : shown.splice(differs).reverse();
    });
    const arrivals = [];
    for (const { pile, cards, shown } of changes) {
      for (const [index, card] of cards.entries()) {
        if (!shown[index]) {
          const moved = leavers.findIndex((element) => cardOf(element) === card);
          shown[index] = moved < 0 ? this.#fromStock() : leavers.splice(moved, 1)[0];
          arrivals.push({ card: shown[index], pile, index, dealt: moved < 0 });
        }
        if (cardOf(shown[index]) !== card) this.#turn(shown[index], card);
      }
    }
    // Reading the layout makes new cards start from the stock rather than appear at their ends.
    if (!this.#still && arrivals.length) this.#layer.getBoundingClientRect();
    const rowByRow = arrivals.length > Object.keys(piles).length;
    return { arrivals: rowByRow ? arrivals.sort((a, b) => a.index - b.index) : arrivals, leavers };
  }

  #fromStock() {
    const card = drawCard(UNKNOWN);
    card.style.translate = translation(this.geometry.box(STOCK));
    this.#layer.append(card);
    return card;
  }

  /**
   * @param {HTMLElement} element
   * @param {string} card
   */
  #turn(element, card) {
    paintCard(element, card, this.geometry.small);
    if (this.#still || card === UNKNOWN || card === FACE_DOWN) return;
    element.animate({ transform: ["translateX(45%) scaleX(0.1)", "none"] }, 130);
  }

  /**
   * Keep a card above the others while it travels.
   * @param {HTMLElement} card
   * @param {number} delay
   */
  #fly(card, delay) {
    if (this.#still) return;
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
    if (!toStock || this.#still) {
      card.remove();
      return;
    }
    const delay = Math.min(order * 10, LONGEST_STAGGER_MS / 2);
    card.className = "card leaving";
    card.style.transitionDelay = `${delay}ms`;
    card.style.translate = translation(this.geometry.box(STOCK));
    setTimeout(() => card.remove(), FLIGHT_MS + delay);
  }

  #placeCards() {
    for (const [pile, cards] of this.#cards) {
      const spots = this.geometry.spots(pile, cards.map(cardOf));
      for (const [index, card] of cards.entries()) {
        if (this.#held.has(card)) continue;
        card.style.translate = translation(spots[index]);
        card.style.scale = String(this.geometry.places[pile].scale ?? 1);
        card.style.zIndex = String(index + 1);
        // Dozens of shadows in one spot add up to a black rim.
        const [{ x, y }, under] = [spots[index], spots[index - 1]];
        card.classList.toggle("covered", index > 1 && Math.hypot(x - under.x, y - under.y) < 1.5);
      }
    }
  }

  #resize() {
    const { clientWidth, clientHeight } = this.element;
    const leftHanded = this.playable && document.documentElement.dataset.hand === "left";
    const geometry = new Geometry(this.game, clientWidth, clientHeight, leftHanded);
    if (geometry.small !== this.geometry.small) {
      for (const card of [...this.#cards.values()].flat()) {
        paintCard(card, cardOf(card), geometry.small);
      }
    }
    this.geometry = geometry;
    this.element.style.setProperty("--card", `${geometry.card}px`);
    for (const patch of this.piles.values()) patch.place(geometry);
    this.#layer.classList.add("still");
    this.#placeCards();
    this.#layer.getBoundingClientRect();
    this.#layer.classList.remove("still");
  }
}
