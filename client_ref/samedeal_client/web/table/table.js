// The screen of a run in play: the board, the clock, the scores and the tools.

/** @import { Race } from "../net/race.js" */
/** @import { Run } from "../net/run.js" */
/** @import { Session } from "../net/session.js" */

import { Board } from "../board/board.js";
import { playByKeyboard, shortcutOf } from "../board/keyboard.js";
import { playByPointer } from "../board/pointer.js";
import { hasFlag } from "../games/modes.js";
import { bareTable } from "../games/position.js";
import { openHelp } from "../pages/rules.js";
import { narrate } from "../ui/commentary.js";
import { button, icon, iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { racers } from "../ui/racers.js";
import { openSettings } from "../ui/settings.js";
import { advice } from "./advice.js";
import { sound, soundMoves } from "./sounds.js";
import { wasteSpread } from "./waste.js";

/**
 * @param {Session} session
 * @param {Race} race
 * @param {Run} run
 * @param {Board} board
 * @param {AbortSignal} until
 */
function beginPlay(session, race, run, board, until) {
  /** @type {Run["input"]} */
  const play = (gesture) => race.input(gesture);
  playByPointer(board, play);
  playByKeyboard(board, play, until);
  run.resolved.on(({ gesture, moves, before }) => {
    if (!moves.length && "pile" in gesture) board.shake(gesture.pile);
    if (moves.length && run.position.score === race.game.cards) sound("win");
    else soundMoves(moves, run.position.score > before.score);
  }, until);

  function show() {
    // The position is shown first, so that the player's last move starts before the finish does.
    board.show(run.position);
    const certain = run.settled && !run.over && race.game.finish(run.position).length > 0;
    if (certain) play({ kind: "finish" });
    board.element.classList.toggle("settled", run.settled);
    session.changed.emit();
  }
  run.changed.on(show, until);
  show();
}

/**
 * @param {Session} session
 * @param {Race} race
 * @param {{head: HTMLElement, curtain: HTMLElement, stop: () => unknown, confirmStop: () => unknown}} page
 *   The title and clock, what lies over the board before and after the run, and two ways to stop it.
 * @param {AbortSignal} until
 */
export function table(session, race, { head, curtain, stop, confirmStop }, until) {
  const { game, header } = race;
  const board = new Board(game, { label: "Your table", playable: true, until });
  const adviser = advice(session, race, { board, stop });
  const bare = bareTable(game);
  const waste = "w" in bare.piles ? wasteSpread(session, race, until) : undefined;
  /** @type {Record<string, HTMLButtonElement>} By shortcut. */
  const tools = {
    ...(waste && { s: waste.toggle }),
    ...(hasFlag(header.mode, "undo") && {
      u: button([icon("undo"), "Undo"], () => race.input({ kind: "undo" })),
      h: button([icon("bulb"), "Hint"], adviser.hint),
    }),
    x: button([icon("flag"), "Stop"], confirmStop),
  };
  const help = iconButton("help", "Rules and keys", () => openHelp(game));
  for (const [key, tool] of Object.entries(tools)) tool.ariaKeyShortcuts = key.toUpperCase();
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const key = shortcutOf(event);
    (key === "?" ? help : tools[key])?.click();
  }
  document.addEventListener("keydown", onKey, { signal: until });
  function enableTools() {
    for (const tool of Object.values(tools)) tool.disabled = !race.run || !race.playing;
  }
  session.changed.on(enableTools, until);
  enableTools();

  board.show(bare);
  session.changed
    .until(() => !!race.run || until.aborted)
    // The cards can only fly from the stock once the table has its size.
    .then(() => board.sized)
    .then(() => {
      if (!race.run || until.aborted) return;
      beginPlay(session, race, race.run, board, until);
      adviser.follow(race.run, until);
    });
  narrate(session, race, until);

  const element = h(
    "div",
    "race",
    head,
    racers(session, race, until),
    h("div", "table felt", board.element, curtain),
    adviser.element,
    waste?.sheet,
    h(
      "div",
      "tools",
      Object.values(tools),
      help,
      iconButton("sliders", "Settings", () => openSettings(session)),
    ),
    h("p", "keys muted", `Click to play, drag to choose. ${game.keysHelp}`),
  );
  return { element, board };
}
