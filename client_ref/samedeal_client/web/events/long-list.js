// A list that shows only its start until the player asks for the rest.

import { button } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";

/**
 * Gives a function that draws such a list. Once opened, it stays so when it is drawn again.
 * @param {number} first How many items are shown at first.
 */
export function longList(first) {
  let limit = first;
  /**
   * @template Item
   * @param {Item[]} items
   * @param {(items: Item[]) => HTMLElement} draw
   */
  return (items, draw) => {
    const part = h("div", "stack long-list", draw(items.slice(0, limit)));
    function showAll() {
      limit = Infinity;
      fill(part, draw(items));
    }
    if (items.length > limit) part.append(button(`Show all ${items.length}`, showAll));
    return part;
  };
}
