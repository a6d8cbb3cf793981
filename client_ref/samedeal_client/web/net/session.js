// Everything the server has told this page: who we are, our room, and the races we know of.

/** @import { ClientMessage, Player, Room, ServerMessage, WatchingRoom, Welcome } from "#protocol" */
/** @import { RaceHeader } from "./race.js" */

import { Connection, codeOf, isPassing } from "./connection.js";
import { Emitter } from "./emitter.js";
import { Race } from "./race.js";
import { remember } from "./saved.js";

const RACES_KEPT = 20;

export class Session {
  connection = new Connection();
  changed = new Emitter();
  /** @type {Emitter<{race: Race, resumed: boolean}>} We have a seat that this page didn't know. */
  seated = new Emitter();
  /** @type {Emitter<Race>} Our board is back after a reload or a lost connection. */
  resumed = new Emitter();
  /** The connection is up again: what lasts only as long as one must be asked for anew. */
  reconnected = new Emitter();

  /** @type {Player | null} */
  player = null;
  /** @type {Room | null} */
  room = null;
  /** @type {WatchingRoom | null} */
  watchedRoom = null;
  /** @type {Race | null} */
  watchedRace = null;
  /** @type {Map<string, Race>} */
  races = new Map();
  /** @type {string | null} */
  #resuming = null;

  constructor() {
    const { connection } = this;
    connection.frames.on((frame) => {
      this.#receive(frame);
      this.changed.emit();
    });
    let [wasOpen, everOpen] = [false, false];
    connection.changed.on(() => {
      const open = connection.status === "open";
      if (open && !wasOpen && everOpen) this.reconnected.emit();
      [wasOpen, everOpen] = [open, everOpen || open];
      if (connection.status === "replaced") this.current?.run?.forget();
      this.changed.emit();
    });
  }

  /** The race of our unfinished run. */
  get current() {
    return [...this.races.values()].reverse().find((race) => race.playing) ?? null;
  }

  /**
   * @template {ClientMessage} Request
   * @param {Request} message
   */
  request(message) {
    return this.connection.request(message);
  }

  /**
   * Ask for a race or a room, giving up the room that we only wait in.
   * @template {ClientMessage} Request
   * @param {Request} message
   */
  async start(message) {
    await this.connection.identify();
    if (this.room && !this.current) await this.request({ type: "leave_room" });
    return this.request(message);
  }

  /**
   * A race of ours by its id, after a reload too. Null if we had no seat in it on this device.
   * @param {string} id
   */
  async ownRace(id) {
    await this.connection.identify();
    const known = this.races.get(id);
    if (known?.me) return known;
    const header = Race.saved(id)?.header;
    if (!header?.players.some((player) => player.id === this.player?.id)) return null;
    const race = this.#race(header);
    await this.#catchUp(race);
    return race;
  }

  /**
   * Watch a race or a room until `until`, across lost connections.
   * @param {Extract<ClientMessage, {type: "watch" | "watch_room"}>} message
   * @param {AbortSignal} until
   */
  async watch(message, until) {
    this.watchedRoom = null;
    this.watchedRace = null;
    this.reconnected.on(() => this.request(message).catch(() => {}), until);
    until.addEventListener("abort", () =>
      this.connection.send({ type: "unwatch" }).catch(() => {}),
    );
    await this.request(message);
  }

  /** @param {ServerMessage} frame */
  #receive(frame) {
    switch (frame.type) {
      case "welcome":
        this.#welcome(frame);
        break;
      case "renamed":
        this.player = frame.player;
        remember("name", frame.player.name);
        break;
      case "room":
        this.room = frame;
        break;
      case "left_room":
        this.room = null;
        break;
      case "watching_room":
        this.watchedRoom = frame;
        break;
      case "room_closed":
        this.watchedRoom = null;
        break;
      case "watching":
        this.watchedRace = this.#race(frame);
        break;
      case "race_start": {
        const race = this.#race(frame);
        if (race.seated) break;
        race.seated = true;
        this.seated.emit({ race, resumed: race.id === this.#resuming });
        break;
      }
      default:
        if ("race" in frame && frame.race) this.#pass(this.races.get(frame.race), frame);
    }
  }

  /**
   * @param {Race | undefined} race
   * @param {ServerMessage} frame
   */
  #pass(race, frame) {
    if (!race) return;
    const hadRun = race.run;
    race.receive(frame);
    if (!hadRun) {
      race.run?.notices.on((text) => this.connection.notices.emit(text));
      race.run?.vanished.on(() => this.lose(race));
    }
    if (frame.type === "board" && race.id === this.#resuming) {
      this.#resuming = null;
      this.resumed.emit(race);
    }
  }

  /** @param {Welcome} welcome */
  #welcome({ player, race: unfinished, room, awaiting }) {
    if (this.player && this.player.id !== player.id) {
      for (const race of this.races.values()) this.lose(race);
    }
    this.player = player;
    this.#resuming = unfinished;
    if (this.room?.code !== room) this.room = null;
    for (const id of awaiting ?? []) {
      const header = Race.saved(id)?.header;
      if (header) this.#race(header).seated = true;
    }
    for (const race of this.races.values()) {
      race.rematch = race.rematch.filter((id) => id !== player.id);
      if (race.id === unfinished) race.run?.onResume();
      else if (race.me && !race.end && !race.gone && !awaiting?.includes(race.id)) {
        this.#catchUp(race);
      }
    }
  }

  /** @param {Race} race One that has ended while we were away. */
  async #catchUp(race) {
    try {
      await this.request({ type: "sync", race: race.id });
    } catch (error) {
      if (codeOf(error) === "not_found") this.lose(race);
      else if (!isPassing(error)) throw error;
    }
  }

  /** @param {Race} race One that the server no longer has. */
  lose(race) {
    race.gone = true;
    race.run?.end();
    this.changed.emit();
  }

  /** @param {RaceHeader} header */
  #race(header) {
    const seat = header.players.find(({ id }) => id === this.player?.id);
    const known = this.races.get(header.race);
    if (known && (known.me || !seat)) return known;
    const race = new Race(this.connection, header, seat?.id ?? null);
    this.races.set(race.id, race);
    for (const old of [...this.races.values()].slice(0, -RACES_KEPT)) {
      if (!old.playing) this.races.delete(old.id);
    }
    return race;
  }
}
