// The guided minute: a few moves at the real table, with no server and no clock.

/** @import { Game } from "../games/game.js" */
/** @import { Gesture } from "../games/gestures.js" */

import { Board } from "../board/board.js";
import { playByKeyboard } from "../board/keyboard.js";
import { playByPointer } from "../board/pointer.js";
import { movesFor } from "../games/gestures.js";
import { playAll, worth } from "../games/position.js";
import { recall, remember } from "../net/saved.js";
import { button } from "../ui/controls.js";
import { fill, h, setText } from "../ui/dom.js";
import { navigated } from "../ui/routes.js";
import { LESSONS } from "./lessons.js";
import { openingOf } from "./opening.js";
import { soundMoves } from "./sounds.js";

/**
 * Play through a game's guided minute, over whatever page is open.
 * @param {Game} game
 * @param {string} onward The label of the button that ends it.
 * @returns {Promise<boolean>} False if the player backed out, rather than finish or skip it.
 */
export function openLesson(game, onward) {
  const { steps, idea } = LESSONS[game.id];
  const closed = new AbortController();
  const until = closed.signal;
  const board = new Board(game, { label: "The table", playable: true, until });
  const progress = h("p", "muted");
  const words = h("p", { class: "lesson-words", role: "status", tabindex: -1, autofocus: true });
  /** @type {() => void} */
  const goOn = () => dialog.close("onward");
  const controls = h("div", "contents", button("Skip", goOn));
  const dialog = h(
    "dialog",
    { class: "lesson", "aria-label": `${game.name} in a minute` },
    h("div", "spread", h("div", "", h("h2", "", game.name), progress), controls),
    words,
    h("div", "felt", board.element),
    h("p", "keys muted", game.keysHelp),
  );
  let [position, done] = [openingOf(game), 0];

  function show() {
    const [text, moves] = steps[done] ?? [idea, ""];
    board.show(position);
    board.hint(moves ? moves.split(" ") : []);
    setText(
      progress,
      moves ? `How to play: step ${done + 1} of ${steps.length}` : "The idea to remember",
    );
    setText(words, text);
    if (moves) return;
    const last = button(onward, goOn, "primary");
    fill(controls, last);
    last.focus();
  }

  /** @param {Gesture} gesture */
  function play(gesture) {
    if (!("pile" in gesture)) return;
    const moves = movesFor(game, position, gesture) ?? [];
    // Until the last step only the move that is asked for counts. After it, play is free.
    const asked = done >= steps.length || moves.join(" ") === steps[done][1];
    const [before, made] = [position, asked ? moves : []];
    position = playAll(game, before, made);
    soundMoves(made, worth(game, position) > worth(game, before));
    if (!made.length) board.shake(gesture.pile);
    else if (done++ < steps.length) show();
    else board.show(position);
  }

  playByPointer(board, play);
  playByKeyboard(board, play, until);
  navigated.on(() => dialog.close(), until);
  document.body.append(dialog);
  dialog.showModal();
  board.sized.then(show);
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      remember("lessons", [...new Set(recall("lessons")).add(game.id)]);
      closed.abort();
      dialog.remove();
      resolve(dialog.returnValue === "onward");
    });
  });
}
