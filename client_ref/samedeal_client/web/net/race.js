// One race as this page knows it, whether we play in it or watch.

/** @import { RaceEnd, RaceStart, ServerMessage } from "#protocol" */
/** @import { Position } from "../games/position.js" */
/** @import { Connection } from "./connection.js" */

import { fromTable } from "../games/position.js";
import { gameById } from "../games/registry.js";
import { Run } from "./run.js";
import { recall, remember } from "./saved.js";

/** @typedef {Omit<RaceStart, "type" | "ref">} RaceHeader */

const RACES_REMEMBERED = 12;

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
  /** Whether the server has seated us in it on this page, as against our only looking it up. */
  seated = false;
  resultSeen = false;
  /** @type {string[]} The players who want a rematch. */
  rematch = [];
  /** @type {[number, number][]} Our score over time: an open daily has no replay to chart. */
  rises = [];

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
    // The commitment is kept from before play, or checking the seed against it would prove little.
    const saved = Race.saved(this.id);
    if (saved) {
      this.header = { ...header, commitment: saved.header.commitment };
      this.rises = saved.rises;
    } else if (me) {
      this.#save();
    }
  }

  /** @param {string} id */
  static saved(id) {
    return recall("races")?.find(({ header }) => header.race === id);
  }

  /** Whether our run is still to be played. */
  get playing() {
    return !!this.me && !this.end && !this.gone && !this.progressOf(this.me).outcome;
  }

  /** @param {string} player */
  progressOf(player) {
    const { score, outcome } = this.#progress.get(player) ?? { score: 1, outcome: null };
    const shown = player === this.me && !outcome ? this.run?.position.score : undefined;
    return { score: shown ?? score, outcome };
  }

  /** @param {Parameters<Run["input"]>[0]} gesture */
  input(gesture) {
    if (this.connection.status !== "replaced") this.run?.input(gesture);
  }

  /** @param {ServerMessage} frame */
  receive(frame) {
    switch (frame.type) {
      case "board":
        this.header = { ...this.header, ends_at: frame.ends_at };
        if (this.run) this.run.onBoard(frame);
        else this.run = new Run(this.connection, this.game, frame);
        break;
      case "moved":
        this.run?.onMoved(frame);
        if (frame.score > (this.rises.at(-1)?.[1] ?? 1)) {
          this.rises.push([Math.round(this.connection.now() - this.header.starts_at), frame.score]);
          if (this.header.mode === "daily") this.#save();
        }
        break;
      case "progress":
        this.#progress.set(frame.player, frame);
        break;
      case "watch_board":
        this.boards.set(frame.player, fromTable(frame));
        break;
      case "rematch_offer":
        this.rematch = frame.players;
        break;
      case "race_end":
        this.end = frame;
        for (const standing of frame.standings) this.#progress.set(standing.player.id, standing);
        break;
    }
    if (!this.playing && this.run && !this.run.over) this.run.end();
  }

  #save() {
    const others = recall("races")?.filter(({ header }) => header.race !== this.id) ?? [];
    const { header, rises } = this;
    remember("races", [{ header, rises }, ...others].slice(0, RACES_REMEMBERED));
  }
}
