// One board, on which the player goes through an analysis's topics and their scenes.

/** @import { Game } from "../games/game.js" */
/** @import { Scene, Topic } from "./scenes.js" */

import { Board } from "../board/board.js";
import { actions, button, choice, iconButton, link } from "../ui/controls.js";
import { fill, h, setText } from "../ui/dom.js";
import { arrowsOver } from "./arrows.js";

/** A topic with more scenes than this has a scrubber. */
const FEW = 3;
/** On a phone the board is no taller than this shape, so that its words are in view with it. */
const PHONE_ASPECT = 1.1;

/** @param {Scene} scene */
const caption = ({ title, tag, arrows, text }) => [
  h("h2", "", title, tag && [" ", h("span", "tag", tag)]),
  arrows.some(({ label }) => label) &&
    h(
      "p",
      "arrow-key",
      arrows.map(({ kind, label }) => h("span", kind, label)),
    ),
  text && h("p", arrows.some(({ label }) => label) ? "" : "muted", text),
];

/**
 * @param {Game} game
 * @param {Topic[]} topics
 * @param {object} page
 * @param {{topic: string | null, scene: number}} page.start
 * @param {(topic: string, scene: number) => void} page.moved
 * @param {(seq: number) => string} page.replayAt
 * @param {(from: {seq: number, line_moves?: number}) => unknown} page.practise
 * @param {AbortSignal} until
 */
export function stage(game, topics, { start, moved, replayAt, practise }, until) {
  const board = new Board(game, { label: "The position", until });
  const showArrows = arrowsOver(board, until);
  const words = h("div", { class: "stack", "aria-live": "polite" });
  const playOn = actions();
  const scrubber = h("input", { type: "range", "aria-label": "Step" });
  const readout = h("span", "readout");
  const back = iconButton("back", "Previous", () => seek(at - 1));
  const forward = iconButton("forward", "Next", () => seek(at + 1));
  const stepper = h("div", "stepper", back, scrubber, readout, forward);
  let topic = topics.find(({ id }) => id === start.topic) ?? topics[0];
  let at = 0;

  /**
   * @param {number} index
   * @param {boolean} still
   */
  function show(index, still) {
    const { scenes } = topic;
    at = Math.min(Math.max(index, 0), scenes.length - 1);
    const scene = scenes[at];
    board.show(scene.position, still);
    showArrows(scene.arrows);
    fill(words, caption(scene));
    const { label, ...from } = scene.practice ?? { label: "", seq: 0 };
    fill(
      playOn,
      label && button(label, () => practise(from), "primary"),
      label && !from.line_moves && link(replayAt(from.seq), "In the replay"),
    );
    Object.assign(scrubber, { max: scenes.length - 1, value: at, hidden: scenes.length <= FEW });
    scrubber.ariaValueText = `${at + 1} of ${scenes.length}`;
    setText(readout, scrubber.ariaValueText);
    stepper.hidden = scenes.length === 1;
    back.ariaDisabled = String(at === 0);
    forward.ariaDisabled = String(at === scenes.length - 1);
  }
  /** @param {number} index */
  function seek(index, still = topic.scenes.length <= FEW || Math.abs(index - at) > 1) {
    show(index, still);
    moved(topic.id, at);
  }
  /** @param {KeyboardEvent} event */
  function onKey({ key, target, altKey, metaKey }) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const taken = target instanceof Element && target.closest("input, select, dialog");
    if (step && !taken && !altKey && !metaKey) seek(at + step);
  }
  scrubber.addEventListener("input", () => seek(scrubber.valueAsNumber));
  document.addEventListener("keydown", onKey, { signal: until });
  show(topic.id === start.topic ? start.scene : 0, true);

  const tabs = choice(
    "Show",
    topics.map(({ id, name }) => [id, name]),
    topic.id,
    (chosen) => {
      topic = topics.find(({ id }) => id === chosen) ?? topic;
      seek(0, true);
    },
  );
  const felt = h("div", "felt", board.element);
  const { width, height } = game.layout(PHONE_ASPECT);
  felt.style.setProperty("--aspect", String(Math.max(width / height, PHONE_ASPECT)));
  return h(
    "section",
    "stage",
    topics.length > 1 && tabs,
    felt,
    h("div", "panel", stepper, words, playOn),
  );
}
