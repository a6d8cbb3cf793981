// A pile's patch of the table: the place under its cards, and the words on and around it.

/** @import { Game } from "../games/game.js" */
/** @import { Position } from "../games/position.js" */
/** @import { Geometry } from "./geometry.js" */

import { cardName, rankName, suitName } from "../games/cards.js";
import { isFoundation, isLegal, pileName, STOCK } from "../games/position.js";
import { fill, h, setText } from "../ui/dom.js";
import { capital, plural } from "../ui/words.js";
import { drawRank, drawSuit } from "./card.js";

const CARDS_SPOKEN = 14;

/** @param {Position} position */
const passesLeft = ({ redeals }) =>
  redeals ? `${redeals} more ${redeals > 1 ? "passes" : "pass"}` : "Last pass";

export class Patch {
  #game;
  #pile;
  #playable;
  #title = "";
  /** @type {Position | null} */
  #position = null;
  #slot = h("span", "slot");
  #caption = h("span", "caption");
  #print = h("span", "print");
  #stockCount = h("span", "stock-count");
  #stockNote = h("span", "passes");

  /**
   * @param {Game} game
   * @param {string} pile
   * @param {boolean} playable
   */
  constructor(game, pile, playable) {
    this.#game = game;
    this.#pile = pile;
    this.#playable = playable;
    const attributes = { class: "pile", "data-pile": pile, "aria-label": pileName(pile) };
    this.element = playable
      ? h("button", { ...attributes, type: "button" }, this.#slot)
      : h("div", { ...attributes, role: "img" }, this.#slot);
    const suit = game.homeSuits?.[pile];
    if (suit) this.#slot.append(drawSuit(suit));
    const key = Object.keys(game.keys).find((name) => game.keys[name] === pile);
    this.legend = h(
      "div",
      { class: "legend", "aria-hidden": "true" },
      this.#caption,
      playable && [this.#print, key && h("span", "key", key)],
      pile === STOCK && [this.#stockCount, this.#stockNote],
    );
  }

  /** @param {Geometry} geometry */
  place(geometry) {
    const { fan = "none", caption = "", print = "" } = geometry.places[this.#pile];
    const { x, y, width, height } = geometry.box(this.#pile);
    this.element.dataset.fan = fan;
    this.legend.classList.toggle("leftmost", geometry.places[this.#pile].x < 1);
    for (const { style } of [this.element, this.legend]) {
      Object.assign(style, { left: `${Math.round(x)}px`, top: `${Math.round(y)}px` });
      Object.assign(style, { width: `${width}px`, height: `${height}px` });
      style.setProperty("--card", `${geometry.cardIn(this.#pile)}px`);
    }
    this.#title = caption;
    setText(this.#print, print);
    if (this.#position) this.show(this.#position);
  }

  /** @param {Position} position */
  show(position) {
    this.#position = position;
    const [pile, { stock, piles, base }] = [this.#pile, position];
    const count = (pile === STOCK ? stock : piles[pile]).length;
    this.element.ariaLabel = `${capital(pileName(pile))}: ${this.#describe(position)}`;
    this.element.classList.toggle("empty", !count);
    this.element.classList.toggle("busy", count > 1);
    setText(this.#caption, this.#title && this.#captionFor(position));
    if (base && isFoundation(pile) && !this.#slot.firstChild) fill(this.#slot, drawRank(base));
    if (pile !== STOCK) return;
    setText(this.#stockCount, String(count || (isLegal(this.#game, position, "redeal") ? "↻" : 0)));
    setText(this.#stockNote, (this.#game.stockNote ?? passesLeft)(position));
  }

  /** @param {Position} position */
  #captionFor({ stock, piles, base }) {
    const [pile, title] = [this.#pile, this.#title];
    if (isFoundation(pile)) return base ? `${title} · base ${rankName(base)}` : title;
    const undrawn = this.#playable && stock.length > 0 && piles.w?.length === 0;
    if (pile === STOCK) return undrawn ? "Tap to draw" : title;
    // Those words need the room of the waste's caption.
    return undrawn && pile === "w" ? "" : `${title} · ${piles[pile].length}`;
  }

  /** @param {Position} position What a screen reader says of the pile. */
  #describe(position) {
    const [game, pile] = [this.#game, this.#pile];
    if (pile === STOCK) {
      const note = (game.stockNote ?? passesLeft)(position);
      return `${plural(position.stock.length, "card")}${note && `. ${note}`}`;
    }
    const cards = position.piles[pile].map(cardName).reverse();
    if (!cards.length) {
      const [suit, base] = [game.homeSuits?.[pile], isFoundation(pile) && position.base];
      if (suit) return `empty, for ${suitName(suit)}`;
      return base ? `empty, starts with ${rankName(base)}` : "empty";
    }
    const [under, faceDown] = [cards.slice(1, CARDS_SPOKEN), position.hidden[pile]?.length];
    return [
      cards[0],
      under.length && `${plural(cards.length, "card")}, over ${under.join(", ")}`,
      faceDown && `${faceDown} face down`,
    ]
      .filter(Boolean)
      .join(". ");
  }
}
