// Our own race: the table while it lasts, and then the result.

/** @import { Race } from "../net/race.js" */
/** @import { Run } from "../net/run.js" */
/** @import { Session } from "../net/session.js" */
/** @import { Visit } from "../ui/routes.js" */

import { Board } from "../board/board.js";
import { drawCard } from "../board/card.js";
import { playByKeyboard, shortcutOf } from "../board/keyboard.js";
import { playByPointer } from "../board/pointer.js";
import { cardName, UNKNOWN } from "../games/cards.js";
import { isSpent, STOCK } from "../games/position.js";
import { codeOf } from "../net/connection.js";
import { describeMove, narrate } from "../ui/commentary.js";
import {
  actions,
  button,
  icon,
  iconButton,
  link,
  message,
  openDialog,
  warning,
} from "../ui/controls.js";
import { every, fill, h, live, prefersStillness, setText } from "../ui/dom.js";
import { toast } from "../ui/notices.js";
import { raceClock, racers } from "../ui/racers.js";
import { go, path } from "../ui/routes.js";
import { openSettings } from "../ui/settings.js";
import { CHOSEN_SEED, modeName, OPEN_TABLE, outcomeName, plural } from "../ui/words.js";
import { result } from "./result.js";
import { openHelp } from "./rules.js";

const NUDGE_AFTER_MS = 600;
/** The last move is seen to land, and a clear to be cheered, before the result covers them. */
const LINGER_MS = { cleared: 1700, other: 500 };

/**
 * @param {Session} session
 * @param {Race} race
 */
async function stop(session, race) {
  const { run } = race;
  await run?.changed.until(() => run.settled);
  if (!race.playing) return;
  await session.request({ type: "stop", race: race.id }).catch((error) => {
    if (codeOf(error) === "not_found") session.lose(race);
    else if (codeOf(error) !== "run_over") throw error;
  });
}

/**
 * @param {Session} session
 * @param {Race} race
 */
function confirmStop(session, race) {
  const score = plural(race.progressOf(race.me ?? "").score, "card");
  openDialog("Stop here?", (close) => {
    const yes = button("Stop and keep my score", () => stop(session, race).then(close), "primary");
    yes.autofocus = true;
    return [
      h("p", "", `Your run ends with ${score} home.`),
      actions(yes, button("Play on", close)),
    ];
  });
}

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
 * What lies over the table before and after our run.
 * @param {Session} session
 * @param {Race} race
 * @param {AbortSignal} until
 */
function curtain(session, race, until) {
  const count = h("div", "countdown");
  every(100, until, () => {
    const left = Math.ceil((race.header.starts_at - session.connection.now()) / 1000);
    setText(count, left > 0 ? String(left) : "Go");
  });
  const { chosen_seed, open_table } = race.header;
  return live(
    session.changed,
    until,
    () => {
      const { outcome } = race.progressOf(race.me ?? "");
      const banned = session.connection.status === "banned";
      const ended = outcome ?? (banned ? "stopped" : null);
      return { started: !!race.run, ended: race.end ? null : ended, banned };
    },
    ({ started, ended, banned }) => {
      if (ended) {
        const text = banned
          ? "Your run ended with the ban."
          : "The result comes when every run has ended. You needn't wait here.";
        const words = [h("h2", "", outcomeName(ended)), h("p", "", text)];
        return h(
          "div",
          "curtain late",
          h("div", "panel centred", words, link("#/", "Home", "button")),
        );
      }
      return (
        !started &&
        h(
          "div",
          "curtain",
          count,
          h("p", "", race.game.gist),
          chosen_seed && warning(CHOSEN_SEED),
          open_table && warning(OPEN_TABLE),
        )
      );
    },
  );
}

/**
 * @param {Session} session
 * @param {Race} race
 * @param {Run} run
 * @param {{board: Board, nudge: HTMLElement}} parts
 * @param {AbortSignal} until
 */
function beginPlay(session, race, run, { board, nudge }, until) {
  /** @type {Run["input"]} */
  const play = (gesture) => {
    if (session.connection.status !== "replaced") run.input(gesture);
  };
  playByPointer(board, play);
  playByKeyboard(board, play, until);
  run.resolved.on(({ gesture, moves }) => {
    board.mark("hinted", []);
    if (!moves.length && "pile" in gesture) board.shake(gesture.pile);
  }, until);

  const advice = [
    h("span", "", "The stock is spent, and nothing in sight helps."),
    button("Stop now", () => stop(session, race), "gold"),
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
 * @param {AbortSignal} until
 */
function table(session, race, until) {
  const { game, header } = race;
  const board = new Board(game, { label: "Your table", playable: true, until });
  const nudge = h("div", { class: "nudge", role: "status" });
  const waste = wasteSpread(session, race, until);
  /** @type {Record<string, HTMLButtonElement>} By shortcut. */
  const tools = {
    s: waste.toggle,
    ...(header.mode === "practice" && {
      u: button([icon("undo"), "Undo"], () => race.run?.input({ kind: "undo" })),
      h: button([icon("bulb"), "Hint"], () => hint(session, race, board)),
    }),
    x: button([icon("flag"), "Stop"], () => confirmStop(session, race)),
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
      if (race.run && !until.aborted) beginPlay(session, race, race.run, { board, nudge }, until);
    });
  narrate(session, race, until);

  const notes = [header.chosen_seed && "Chosen seed", header.open_table && "Open table"];
  const element = h(
    "div",
    "race",
    h(
      "div",
      "race-head",
      h("a", { href: "#/", class: "button quiet square", "aria-label": "Home" }, icon("back")),
      h(
        "div",
        "title",
        h("h1", "", game.name),
        h("p", "", [modeName(header.mode), header.date, ...notes].filter(Boolean).join(" · ")),
      ),
      raceClock(race, until),
    ),
    racers(session, race, until),
    h("div", "table felt", board.element, curtain(session, race, until)),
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

/** @param {Visit} visit */
export async function racePage({ session, args: [id = ""], until }) {
  const race = await session.ownRace(id);
  if (until.aborted) return null;
  if (!race) {
    go(path("watch", "race", id), true);
    return null;
  }
  const ending = () =>
    race.end
      ? result(session, race, until)
      : message(
          "This race is gone",
          "The server no longer has it, so it doesn't count.",
          link("#/", "Home", "button primary"),
        );
  if (race.end || race.gone) return ending();

  const playing = new AbortController();
  until.addEventListener("abort", () => playing.abort());
  const { element, board } = table(session, race, playing.signal);
  const page = h("div", "contents", element);
  const cleared = () => race.progressOf(race.me ?? "").outcome === "cleared";
  session.changed
    .until(() => !race.playing || until.aborted)
    .then(() => cleared() && board.celebrate());
  session.changed
    .until(() => !!race.end || race.gone || until.aborted)
    .then(async () => {
      const linger = cleared() && !prefersStillness() ? LINGER_MS.cleared : LINGER_MS.other;
      await new Promise((resolve) => setTimeout(resolve, linger));
      if (until.aborted) return;
      playing.abort();
      for (const dialog of document.querySelectorAll("dialog")) dialog.close();
      page.replaceChildren(ending());
      page.querySelector("h1")?.focus();
    });
  return page;
}
