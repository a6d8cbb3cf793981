import { blondesAndBrunettes } from "./blondes-and-brunettes.js";
import { bobby } from "./bobby.js";

export const GAMES = [bobby, blondesAndBrunettes];

/** @param {string} id */
export function gameById(id) {
  const game = GAMES.find((known) => known.id === id);
  if (!game) throw new Error(`This page doesn't know the game “${id}”.`);
  return game;
}
