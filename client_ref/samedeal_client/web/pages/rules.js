/** @import { Game } from "../games/game.js" */
/** @import { Position } from "../games/position.js" */
/** @import { Visit } from "../ui/routes.js" */

import { Board } from "../board/board.js";
import {
  cardMoves,
  cardsFaceDown,
  isFoundation,
  kindOf,
  moveText,
  play,
  worth,
} from "../games/position.js";
import { gameById } from "../games/registry.js";
import { shuffle } from "../games/seed.js";
import { chosenGame } from "../net/offered.js";
import { openLesson } from "../table/lesson.js";
import { LESSONS } from "../table/lessons.js";
import { describeMoves } from "../ui/commentary.js";
import { actions, button, openDialog } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { path } from "../ui/routes.js";
import { WINNABLE } from "../ui/words.js";

const PICTURE_SEED = "picture";
const PICTURE_AFTER_MOVES = 24;

const KEYS = [
  ["Arrows", "Go from pile to pile. With cards in hand, take more or fewer"],
  ["Enter", "Play the obvious move"],
  ["Space", "Pick cards up, and put them down"],
  ["Shift", "With a pile's key, pick its cards up"],
  ["S", "Spread the waste out"],
  ["Esc", "Put cards back, or close the waste"],
  ["U, H", "Undo and hint, in practice"],
  ["X", "Stop"],
];

/** @param {string[]} lines */
const list = (lines) =>
  h(
    "ul",
    "rules",
    lines.map((line) => h("li", "", line)),
  );

const keyList = () =>
  h(
    "dl",
    "key-list",
    KEYS.map(([key, meaning]) => [h("dt", "", h("kbd", "", key)), h("dd", "", meaning)]),
  );

/** @param {Game} game */
export function openHelp(game) {
  openDialog(game.name, () => [
    list(game.rules),
    h("h3", "", "Keys"),
    h("p", "", game.keysHelp),
    keyList(),
  ]);
}

/**
 * A move that scores, turns a card up or plays from the waste, if there is one.
 * @param {Game} game
 * @param {Position} position
 */
function gainingMove(game, position) {
  const move = cardMoves(game, position).find((each) => {
    const next = play(game, position, moveText(each));
    if (isFoundation(each.source)) return false;
    if (kindOf(each.source) === "waste" || worth(game, next) > worth(game, position)) return true;
    return cardsFaceDown(next) < cardsFaceDown(position);
  });
  return move && moveText(move);
}

/**
 * A real deal, some way in, with a good move marked.
 * @param {Game} game
 * @param {AbortSignal} until
 */
function picture(game, until) {
  let position = game.deal(shuffle(game, PICTURE_SEED));
  let move = gainingMove(game, position) ?? "draw";
  for (let count = 0; count < PICTURE_AFTER_MOVES || move === "draw"; count++) {
    if (move === "draw" && !position.stock.length) break;
    position = play(game, position, move);
    move = gainingMove(game, position) ?? "draw";
  }
  const board = new Board(game, { label: `A game of ${game.name}`, until });
  board.show(position);
  board.hint([move]);
  return h(
    "figure",
    "",
    h("div", "felt picture", board.element),
    h("figcaption", "muted", `A move from here: ${describeMoves(position, [move])}.`),
  );
}

/**
 * @param {Game} game
 * @param {Game} shown
 */
const gameLink = (game, shown) =>
  h(
    "a",
    { href: path("rules", game.id), class: "button", "aria-current": game === shown && "page" },
    game.name,
  );

/** @param {Visit} visit */
export function rulesPage({ session, args: [id], until }) {
  const game = id ? gameById(id) : chosenGame();
  const practise = () => session.start({ type: "practice", game: game.id });
  return h(
    "div",
    "column wide",
    h("h1", "", "Rules"),
    h(
      "nav",
      { class: "actions game-links", "aria-label": "Games" },
      session.games.map((each) => gameLink(each, game)),
    ),
    h(
      "section",
      "panel halves",
      h(
        "div",
        "stack",
        h("h2", "", game.name),
        list(game.rules),
        h("p", "", h("b", "", "To play well: "), LESSONS[game.id].idea),
        actions(
          button("Learn it in a minute", () => openLesson(game, "Done"), "primary"),
          button(`Practise ${game.name}`, practise),
        ),
      ),
      picture(game, until),
    ),
    h(
      "section",
      "panel halves",
      h(
        "div",
        "stack",
        h("h2", "", "A race"),
        list([
          "Everyone gets the identical deal, and sees only the others' scores.",
          "Your score is the best that you have reached, so it never falls. The higher score " +
            "wins, and between equals the one reached first.",
          "Stop when nothing helps: you keep your score. There is no undo, except in practice.",
          WINNABLE,
        ]),
      ),
      h("div", "stack", h("h2", "", "Keys"), h("p", "", game.keysHelp), keyList()),
    ),
  );
}
