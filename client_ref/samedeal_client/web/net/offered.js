// The games that the server offers. Its last answer is kept, so a page needn't wait for the next.

import { GAMES } from "../games/registry.js";
import { recall } from "./saved.js";

/** Those that this client can show, in the server's order. */
export function offeredGames() {
  const known = (recall("games") ?? []).flatMap((id) => GAMES.filter((game) => game.id === id));
  return known.length ? known : GAMES;
}

/** The one that the player chose last, or else the first. */
export const chosenGame = () =>
  offeredGames().find(({ id }) => id === recall("game")) ?? offeredGames()[0];
