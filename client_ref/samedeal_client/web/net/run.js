// Our own run, shown ahead of the server. Input passes through three stages, always in order:
// a gesture waits until the cards it depends on are known, becomes moves that show at once, and
// those are kept (and sent again if need be) until the server has stored them.

/** @import { Board, Moved } from "#protocol" */
/** @import { Game } from "../games/game.js" */
/** @import { Gesture } from "../games/gestures.js" */
/** @import { Position } from "../games/position.js" */
/** @import { Connection } from "./connection.js" */

import { UNKNOWN } from "../games/cards.js";
import { movesFor } from "../games/gestures.js";
import { fromTable, play, unknownCards } from "../games/position.js";
import { codeOf, isPassing, pause } from "./connection.js";
import { Emitter } from "./emitter.js";

const UNDO = "undo";

/**
 * Whether a prediction is what the server shows, but for the cards that it couldn't know.
 * @param {Position} predicted
 * @param {Board} board
 */
const agrees = (predicted, board) =>
  predicted.stock.length === board.stock &&
  Object.entries(predicted.piles).every(
    ([pile, cards]) =>
      cards.length === board.piles[pile].length &&
      cards.every((card, index) => card === UNKNOWN || card === board.piles[pile][index]),
  );

export class Run {
  changed = new Emitter();
  /** @type {Emitter<{gesture: Gesture, moves: string[], before: Position}>} No moves: refused. */
  resolved = new Emitter();
  /** @type {Emitter<string>} */
  notices = new Emitter();
  /** The server no longer has the race. */
  vanished = new Emitter();
  over = false;
  /** @type {number[]} How many moves each gesture made, since an undo takes all of them back. */
  gestureSizes = [];

  #link;
  #race;
  /** @type {Gesture[]} */
  #gestures = [];
  /** @type {string[]} The moves after `seq`. */
  #unstored = [];
  /** How many of those are on their way. */
  #sent = 0;
  /** False from a refusal or a lost connection until we know again what is stored. */
  #inStep = true;
  /** Rises when what was sent is written off, so that its late refusals mean nothing. */
  #attempt = 0;

  /**
   * @param {Pick<Connection, "send">} link
   * @param {Game} game
   * @param {Board} board
   */
  constructor(link, game, board) {
    this.#link = link;
    this.#race = board.race;
    this.game = game;
    this.seq = board.seq;
    this.stored = fromTable(board);
    /** What the player sees. */
    this.position = this.stored;
  }

  /** Whether all input so far is stored. */
  get settled() {
    return !this.#gestures.length && !this.#unstored.length;
  }

  /** How many moves the player has made, stored or not. */
  get made() {
    return this.seq + this.#unstored.length;
  }

  /** @param {Gesture} gesture */
  input(gesture) {
    if (this.over) return;
    this.#gestures.push(gesture);
    this.#advance();
  }

  /** @param {Gesture} gesture One that may not be played now. It shows as any other refused one. */
  refuse(gesture) {
    this.resolved.emit({ gesture, moves: [], before: this.position });
  }

  /** @param {Moved} moved */
  onMoved(moved) {
    if (moved.seq !== this.seq + 1 || !this.#unstored.length) return;
    // Playing the move here too keeps the stock's order, which a redeal has made known.
    const next = play(this.game, this.stored, this.#unstored[0]);
    const hidden = { ...next.hidden, ...unknownCards(moved.hidden) };
    this.stored = { ...next, piles: { ...next.piles, ...moved.piles }, hidden, score: moved.score };
    this.#acknowledge(1);
    this.#advance();
  }

  /** @param {Board} board */
  onBoard(board) {
    const count = board.seq - this.seq;
    const taken = this.#unstored.slice(0, Math.max(count, 0));
    const predicted = this.#after(taken);
    const undone = taken.includes(UNDO);
    this.stored = fromTable(board);
    if (taken.length === count && (undone || agrees(predicted, board))) {
      if (!undone) this.stored.stock = predicted.stock;
      this.#acknowledge(count);
    } else {
      if (count < 0) this.notices.emit("The server lost your latest moves. Play on from here.");
      this.seq = board.seq;
      this.forget();
    }
    this.#advance();
  }

  /** The server has greeted a new connection, and what it has stored follows. */
  onResume() {
    this.#recover();
  }

  /** Drop the input that isn't stored: the run has ended, or gone on elsewhere. */
  forget() {
    this.#gestures = [];
    this.gestureSizes = [];
    this.#unstored = [];
    this.#sent = 0;
    this.#attempt++;
    this.#inStep = true;
  }

  end() {
    this.over = true;
    this.forget();
    this.#advance();
  }

  /** @param {number} count */
  #acknowledge(count) {
    this.seq += count;
    this.#unstored.splice(0, count);
    this.#sent = Math.max(this.#sent - count, 0);
  }

  /** @param {string[]} moves */
  #after(moves) {
    return moves.reduce(
      (position, move) => (move === UNDO ? position : play(this.game, position, move)),
      this.stored,
    );
  }

  #advance() {
    this.position = this.#after(this.#unstored);
    // Only the server knows the board after an undo, so input waits behind one.
    while (this.#gestures.length && !this.#unstored.includes(UNDO)) {
      const [gesture, before] = [this.#gestures[0], this.position];
      const undoing = gesture.kind === "undo";
      const moves = undoing
        ? Array(this.gestureSizes.pop() ?? 1).fill(UNDO)
        : movesFor(this.game, before, gesture);
      if (!moves) break;
      if (moves.length && !undoing) this.gestureSizes.push(moves.length);
      this.#gestures.shift();
      this.#unstored.push(...moves);
      this.position = this.#after(this.#unstored);
      this.resolved.emit({ gesture, moves, before });
    }
    while (this.#inStep && this.#sent < this.#unstored.length) this.#sendNext();
    this.changed.emit();
  }

  #sendNext() {
    const move = this.#unstored[this.#sent++];
    const [race, seq, attempt] = [this.#race, this.seq + this.#sent, this.#attempt];
    this.#link
      .send(move === UNDO ? { type: "undo", race, seq } : { type: "move", race, seq, move })
      .catch((error) => {
        if (attempt !== this.#attempt) return;
        if (!isPassing(error) && codeOf(error) !== "bad_seq") {
          if (!["run_over", "not_found"].includes(codeOf(error) ?? "")) {
            const deed = move === UNDO ? "There is nothing to undo." : "That move didn't count.";
            this.notices.emit(deed);
          }
          this.forget();
        }
        this.#recover();
        this.#advance();
      });
  }

  /** Ask what is stored, then send what isn't. The answer follows those to all earlier moves. */
  async #recover() {
    this.#inStep = false;
    const attempt = ++this.#attempt;
    while (attempt === this.#attempt && !this.over) {
      try {
        await this.#link.send({ type: "sync", race: this.#race });
        if (attempt !== this.#attempt) return;
        this.#inStep = true;
        this.#sent = 0;
        this.#advance();
        return;
      } catch (error) {
        if (codeOf(error) === "not_found") {
          this.end();
          this.vanished.emit();
        } else await pause();
      }
    }
  }
}
