// The screen of a run in play: the board, the clock, the scores and the tools.

/** @import { Race } from "../net/race.js" */
/** @import { Run } from "../net/run.js" */
/** @import { Session } from "../net/session.js" */

import { Board } from "../board/board.js";
import { drawCard } from "../board/card.js";
import { playByKeyboard, shortcutOf } from "../board/keyboard.js";
import { playByPointer } from "../board/pointer.js";
import { cardName, UNKNOWN } from "../games/cards.js";
import { hasFlag } from "../games/modes.js";
import { isSpent, STOCK } from "../games/position.js";
import { openHelp } from "../pages/rules.js";
import { describeMove, narrate } from "../ui/commentary.js";
import { button, icon, iconButton } from "../ui/controls.js";
import { fill, h, live } from "../ui/dom.js";
import { toast } from "../ui/notices.js";
import { racers } from "../ui/racers.js";
import { openSettings } from "../ui/settings.js";

const NUDGE_AFTER_MS = 600;

/**
 * @param {Session} session
 * @param {Race} race
 * @param {Board} board
 */
async function hint(session, race, board) {
  const { run } = race;
  await run?.changed.until(() => run.settled);
  const { move, seq } = await session.request({ type: "get_hint", race: race.id });
  if (!run?.settled || run.seq !== seq) return;
  board.mark("hinted", move ? (move.includes("-") ? move.split("-") : [STOCK]) : []);
  toast(move ? `Hint: ${describeMove(run.position, move)}.` : "Nothing in sight helps.");
}

/**
 * The whole waste, so that remembering it is no advantage.
 * @param {Session} session
 * @param {Race} race
 * @param {AbortSignal} until
 */
function wasteSpread(session, race, until) {
  const sheet = h("div", { class: "waste-spread", hidden: true, tabindex: 0, role: "group" });
  sheet.ariaLabel = "The whole waste";
  /** @param {string} card */
  const item = (card) => h("li", "", drawCard(card, true), h("span", "unseen", cardName(card)));
  sheet.append(
    live(
      session.changed,
      until,
      () => (sheet.hidden ? [] : (race.run?.position.piles.w ?? [])),
      (cards) => [
        h("p", "", cards.length ? "The waste, from its bottom card up" : "The waste is empty"),
        h("ol", "", cards.map(item)),
      ],
    ),
  );
  /** @param {boolean} open */
  function spread(open) {
    sheet.hidden = !open;
    toggle.ariaExpanded = String(open);
    session.changed.emit();
  }
  const toggle = button([icon("cards"), "Waste"], () => spread(!!sheet.hidden));
  toggle.ariaExpanded = "false";
  // On a phone it lies over the table, and its button is disabled once the run has ended.
  sheet.addEventListener("click", () => spread(false));
  session.changed.on(() => race.playing || sheet.hidden || spread(false), until);
  return { sheet, toggle };
}

/**
 * @param {Session} session
 * @param {Race} race
 * @param {Run} run
 * @param {{board: Board, nudge: HTMLElement, stop: () => unknown}} parts
 * @param {AbortSignal} until
 */
function beginPlay(session, race, run, { board, nudge, stop }, until) {
  /** @type {Run["input"]} */
  const play = (gesture) => race.input(gesture);
  playByPointer(board, play);
  playByKeyboard(board, play, until);
  run.resolved.on(({ gesture, moves }) => {
    board.mark("hinted", []);
    if (!moves.length && "pile" in gesture) board.shake(gesture.pile);
  }, until);

  const advice = [
    h("span", "", "The stock is spent, and nothing in sight helps."),
    button("Stop now", stop, "gold"),
  ];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let idle;
  function advise() {
    const spent = !run.over && run.settled && isSpent(race.game, run.position);
    if (spent !== !!nudge.firstChild) fill(nudge, spent && advice);
  }
  function show() {
    board.show(run.position);
    board.element.classList.toggle("settled", run.settled);
    session.changed.emit();
    clearTimeout(idle);
    idle = setTimeout(advise, NUDGE_AFTER_MS);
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
  const nudge = h("div", { class: "nudge", role: "status" });
  const waste = wasteSpread(session, race, until);
  /** @type {Record<string, HTMLButtonElement>} By shortcut. */
  const tools = {
    s: waste.toggle,
    ...(hasFlag(header.mode, "undo") && {
      u: button([icon("undo"), "Undo"], () => race.input({ kind: "undo" })),
      h: button([icon("bulb"), "Hint"], () => hint(session, race, board)),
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

  // Until the deal arrives the table is bare, with the whole deck on the stock.
  const { piles, redeals } = game.deal(Array(game.cards).fill(UNKNOWN));
  const bare = Object.fromEntries(Object.keys(piles).map((pile) => [pile, []]));
  board.show({
    piles: bare,
    stock: Array(game.cards).fill(UNKNOWN),
    redeals,
    base: null,
    score: 0,
  });
  session.changed
    .until(() => !!race.run || until.aborted)
    // The cards can only fly from the stock once the table has its size.
    .then(() => board.sized)
    .then(() => {
      if (race.run && !until.aborted)
        beginPlay(session, race, race.run, { board, nudge, stop }, until);
    });
  narrate(session, race, until);

  const element = h(
    "div",
    "race",
    head,
    racers(session, race, until),
    h("div", "table felt", board.element, curtain),
    nudge,
    waste.sheet,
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
