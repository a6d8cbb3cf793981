// One race as this page knows it, whether we play in it or watch.

/** @import { ClientMessage, RaceEnd, RaceStart, ServerMessage } from "#protocol" */
/** @import { Position } from "../games/position.js" */
/** @import { Connection } from "./connection.js" */

import { UNKNOWN } from "../games/cards.js";
import { hasFlag } from "../games/modes.js";
import { fromTable, STOCK } from "../games/position.js";
import { gameById } from "../games/registry.js";
import { Run } from "./run.js";
import { recall, remember } from "./saved.js";

/** @typedef {Omit<RaceStart, "type" | "ref">} RaceHeader */

/**
 * What the browser keeps of a race of ours, for after a reload.
 * @typedef {object} SavedRace
 * @property {RaceHeader} header
 * @property {[number, number][]} rises
 * @property {boolean} [unseen] Its result is still to be shown.
 * @property {number} [made] How many moves we had made, stored or not.
 * @property {{seq: number, sizes: number[]}} [gestures] How many moves each made, up to `seq`.
 * @property {ClientMessage} [request] What started it.
 */

const RACES_REMEMBERED = 12;

/**
 * Whether a gesture would turn up, or act on, a card that the server has yet to name.
 * @param {Position} position
 * @param {Parameters<Run["input"]>[0]} gesture
 */
const isBlind = ({ piles, stock }, gesture) =>
  Object.values(piles).some((cards) => cards.includes(UNKNOWN)) ||
  ("pile" in gesture && gesture.pile === STOCK && stock.at(-1) === UNKNOWN);

export class Race {
  /** @type {Map<string, {score: number, outcome: string | null}>} */
  #progress = new Map();
  /** @type {Map<string, Position>} The boards that a watcher may see, by player. */
  boards = new Map();
  /** @type {Run | null} */
  run = null;
  /** @type {RaceEnd | null} */
  end = null;
  /** Whether the server no longer has it, after a failover. */
  gone = false;
  /** Whether this tab has the seat in it, as against our only looking it up. */
  seated = false;
  /** @type {[number, number][]} Our score over time: an open daily has no replay to chart. */
  rises = [];
  /** The time that our run has been credited for waiting on the network. */
  #lagMs = 0;
  /** When our latest move was stored, if this page saw that. */
  movedAt = 0;

  /**
   * @param {Connection} connection
   * @param {RaceHeader} header
   * @param {string | null} me Our id, if we have a seat.
   */
  constructor(connection, header, me) {
    this.connection = connection;
    this.header = header;
    this.id = header.race;
    this.game = gameById(header.game);
    this.me = me;
    this.openingScore = this.game.deal(Array(this.game.cards).fill(UNKNOWN)).score;
    // The commitment is kept from before play, or checking the seed against it would prove little.
    const { saved } = this;
    /** Whether this browser had been in the race before this page heard of it. */
    this.wasKnown = !!saved;
    if (saved) {
      this.header = { ...saved.header, ...header, commitment: saved.header.commitment };
      this.rises = saved.rises;
    } else if (me) {
      const race = { header, rises: [], unseen: !hasFlag(header.mode, "yields") };
      remember("races", [race, ...Race.allSaved()].slice(0, RACES_REMEMBERED));
    }
  }

  /** Newest first. */
  static allSaved() {
    return [...(recall("races") ?? [])];
  }

  /** @param {string} id */
  static saved(id) {
    return Race.allSaved().find(({ header }) => header.race === id);
  }

  get saved() {
    return Race.saved(this.id);
  }

  /** @param {Partial<SavedRace>} changes */
  save(changes) {
    const update = (/** @type {SavedRace} */ race) =>
      race.header.race === this.id ? { ...race, ...changes } : race;
    remember("races", Race.allSaved().map(update));
  }

  /** Whether our run is still to be played. */
  get playing() {
    return !!this.me && !this.end && !this.gone && !this.progressOf(this.me).outcome;
  }

  /** Whether no tab has shown the player its result. */
  get unseen() {
    return !!this.me && !!this.saved?.unseen;
  }

  /** How many of our moves the server has, if we know. */
  get storedMoves() {
    return this.end?.move_counts?.[this.me ?? ""] ?? this.run?.seq;
  }

  /** How many of the moves that we made didn't count, once our run has ended. */
  get lostMoves() {
    return Math.max((this.saved?.made ?? 0) - (this.storedMoves ?? Infinity), 0);
  }

  /** @param {string} player */
  progressOf(player) {
    const { score, outcome } = this.#progress.get(player) ?? {
      score: this.openingScore,
      outcome: null,
    };
    const shown = player === this.me && this.seated ? this.run?.position.score : undefined;
    return { score: shown ?? score, outcome };
  }

  /**
   * Play goes on while we are cut off, but not on cards that the player can't see.
   * @param {Parameters<Run["input"]>[0]} gesture
   */
  input(gesture) {
    const { run } = this;
    if (!run || !this.seated || run.over) return;
    if (this.connection.cutOff && isBlind(run.position, gesture)) run.refuse(gesture);
    else run.input(gesture);
  }

  /** Our run can't go on in this tab. Remembering how far it got shows later what was lost. */
  unseat() {
    if (this.seated && this.run && !this.run.over) this.save({ made: this.run.made });
    this.seated = false;
    this.run?.forget();
  }

  /** @param {ServerMessage} frame */
  receive(frame) {
    switch (frame.type) {
      case "board":
        this.#setClock(frame.ends_at, frame.lag_ms ?? 0);
        if (frame.seq) this.movedAt ||= this.connection.now();
        if (this.run) this.run.onBoard(frame);
        else {
          this.run = new Run(this.connection, this.game, frame);
          const { gestures } = this.saved ?? {};
          if (gestures?.seq === frame.seq) this.run.gestureSizes = gestures.sizes;
        }
        this.#saveGestures();
        break;
      case "moved":
        this.#setClock(this.header.ends_at - this.#lagMs, frame.lag_ms ?? 0);
        this.run?.onMoved(frame);
        this.movedAt = this.connection.now();
        this.#saveGestures();
        if (frame.score > (this.rises.at(-1)?.[1] ?? this.openingScore)) {
          const elapsed = this.connection.now() - this.header.starts_at - this.#lagMs;
          this.rises.push([Math.round(elapsed), frame.score]);
          if (hasFlag(this.header.mode, "sealed")) this.save({ rises: this.rises });
        }
        break;
      case "progress":
        this.#progress.set(frame.player, frame);
        break;
      case "watch_board":
        this.boards.set(frame.player, fromTable(frame));
        break;
      case "race_end":
        this.end = frame;
        for (const standing of frame.standings) this.#progress.set(standing.player.id, standing);
        break;
    }
    if (!this.playing && this.run && !this.run.over) {
      this.unseat();
      this.run.end();
    }
  }

  /** Keep what an undo needs to take back a whole slide after a reload. */
  #saveGestures() {
    const { run, game, header } = this;
    if (!run?.settled || !game.chains || !hasFlag(header.mode, "undo")) return;
    this.save({ gestures: { seq: run.seq, sizes: run.gestureSizes } });
  }

  /**
   * Our own clock runs out later than the race's, by our credit.
   * @param {number} endsAt
   * @param {number} lagMs
   */
  #setClock(endsAt, lagMs) {
    this.#lagMs = lagMs;
    this.header = { ...this.header, ends_at: endsAt + lagMs };
  }
}
