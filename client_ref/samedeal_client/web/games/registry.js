import { blondesAndBrunettes } from "./blondes-and-brunettes.js";
import { bobby } from "./bobby.js";
import { klondike, klondike3 } from "./klondike.js";
import { signora } from "./signora.js";
import { spider1, spider2 } from "./spider.js";

export const GAMES = [bobby, blondesAndBrunettes, signora, klondike, klondike3, spider1, spider2];

/** @param {string} id */
export function gameById(id) {
  const game = GAMES.find((known) => known.id === id);
  if (!game) throw new Error(`This page doesn't know the game “${id}”.`);
  return game;
}
