// Everything the server has told this page: who we are, our room, and the races we know of.

/** @import { ClientMessage, Player, RematchOffer, Room, ServerMessage, WatchingRoom, Welcome } from "#protocol" */
/** @import { Answer } from "./connection.js" */
/** @import { RaceHeader } from "./race.js" */

import { KnownEvents } from "../events/known.js";
import { hasFlag } from "../games/modes.js";
import { codeOf, isPassing, PATIENCE_MS, pause, Refusal } from "./connection.js";
import { Emitter } from "./emitter.js";
import { watchForGaps } from "./gaps.js";
import { Identity } from "./identity.js";
import { offeredGames } from "./offered.js";
import { Race } from "./race.js";
import { Reading } from "./reading.js";
import { remember } from "./saved.js";

const RACES_KEPT = 20;
const SAFE_TO_REPEAT =
  /^(get_|list_|leave_|watch|ping|sync|queue|join_room|join_event|set_name|export_data)/;

export class Session {
  /** @type {Promise<void> | undefined} A start waits for it, so no clock runs on an empty page. */
  tableLoaded;
  identity = new Identity();
  connection = this.identity.connection;
  changed = new Emitter();
  /** Something may have changed without our being told, so whatever was read is read again. */
  stale = new Emitter();
  /** The connection is up again: what lasts only as long as one must be asked for anew. */
  reconnected = new Emitter();
  /** @type {Emitter<{race: Race, resumed: boolean}>} We have a seat that this page didn't know. */
  seated = new Emitter();
  /** @type {Emitter<Race>} Our board is back after a reload or a lost connection. */
  resumed = new Emitter();

  /** @type {Player | null} */
  player = null;
  /** @type {Room | null} */
  room = null;
  /** @type {RematchOffer | null} Of our latest race. */
  rematch = null;
  /** Whether the server has us in a queue. */
  queued = false;
  /** @type {WatchingRoom | null} */
  watchedRoom = null;
  /** @type {Race | null} */
  watchedRace = null;
  /** @type {Map<string, Race>} */
  races = new Map();
  events = new KnownEvents();
  /** @type {string | null} */
  #resuming = null;

  constructor() {
    const { connection, identity } = this;
    connection.frames.on((frame) => {
      this.#receive(frame);
      this.events.receive(frame);
      this.changed.emit();
    });
    connection.changed.on(() => {
      if (connection.status !== "open") this.queued = false;
      this.changed.emit();
    });
    identity.changed.on(() => {
      if (!identity.token) this.player = null;
      if (!identity.seated) {
        this.room = this.rematch = null;
        for (const race of this.races.values()) race.unseat();
      }
      this.changed.emit();
    });
    this.changed.on(() => {
      connection.watchful = !!(this.current || this.queued || this.room || this.watchedRace);
    });
    watchForGaps(this);
    const listGames = () => this.request({ type: "list_games" }).catch(() => {});
    this.reconnected.on(listGames);
    listGames();
    this.stale.on(() => connection.status === "open" && identity.look().catch(() => {}));
    addEventListener("pagehide", () => this.current?.save({ made: this.current.run?.made }));
  }

  get games() {
    return offeredGames();
  }

  /** The race of the run that this tab is playing. */
  get current() {
    return [...this.races.values()].reverse().find((race) => race.seated && race.playing) ?? null;
  }

  /** The same, unless it is one that gives way to another start. */
  get racing() {
    const { current } = this;
    return current && !hasFlag(current.header.mode, "yields") ? current : null;
  }

  /**
   * Ask once the connection is up, and again through a passing fault if that is safe.
   * @template {ClientMessage} Request
   * @param {Request} message
   * @returns {Promise<Answer<Request>>}
   */
  async request(message) {
    const { identity } = this;
    const giveUpAt = Date.now() + PATIENCE_MS;
    for (;;) {
      await this.connection.opened();
      try {
        return await this.connection.send(message);
      } catch (error) {
        if (Date.now() > giveUpAt) throw error;
        const safe = SAFE_TO_REPEAT.test(message.type);
        if (isPassing(error) && safe) await pause();
        else if (codeOf(error) !== "hello_required") throw error;
        // Only a deed takes the seat, or a stranger's first look at a private server.
        else if (!safe || !identity.token) await identity.takeSeat();
        else throw identity.banned ? new Refusal({ code: "banned" }) : error;
      }
    }
  }

  /**
   * Ask, and keep the answer true until `until`. This is how a page gets what it shows.
   * @template {ClientMessage} Request
   * @param {Request} message
   * @param {AbortSignal} until
   * @param {number} [everyMs]
   */
  read(message, until, everyMs) {
    return new Reading(this, message, until, everyMs);
  }

  /**
   * Ask for a race or a room. The server gives up what we wait in only if that begins.
   * @template {ClientMessage} Request
   * @param {Request} message
   */
  async start(message) {
    await this.tableLoaded;
    await this.identity.takeSeat();
    if (this.racing) throw new Refusal({ code: "busy", race: this.racing.id });
    const answer = await this.request(message);
    if (answer.type === "race_start") this.races.get(answer.race)?.save({ request: message });
    return answer;
  }

  /**
   * A race of ours by its id, kept current until `until` with the seat or without it.
   * Null if this device doesn't know of our having a seat in it.
   * @param {string} id
   * @param {AbortSignal} until
   */
  async ownRace(id, until) {
    const { identity } = this;
    await this.connection.opened();
    if (identity.elsewhere?.race === id) await identity.sitIfFree();
    const header = this.races.get(id)?.header ?? Race.saved(id)?.header;
    if (!header?.players.some((player) => player.id === this.player?.id)) return null;
    const race = this.#race(header);
    const follow = async () => {
      if (race.end?.seed || race.gone || race.seated) return;
      if (identity.seated) await this.#catchUp(race);
      else await this.#catchUp(race, { type: "watch", race: id });
    };
    this.stale.on(follow, until);
    await follow();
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
    const again = () =>
      this.request(message).catch((error) => {
        if (codeOf(error) !== "not_found") return;
        this.watchedRoom = null;
        if (this.watchedRace && !this.watchedRace.end) this.lose(this.watchedRace);
        this.changed.emit();
      });
    this.reconnected.on(again, until);
    until.addEventListener("abort", () => {
      this.watchedRace = null;
      this.connection.send({ type: "unwatch" }).catch(() => {});
    });
    await this.request(message);
  }

  /** @param {Race} race One that the server no longer has. */
  lose(race) {
    race.gone = true;
    race.run?.end();
    this.changed.emit();
  }

  /** @param {ServerMessage} frame */
  #receive(frame) {
    switch (frame.type) {
      case "welcome":
        this.#welcome(frame);
        break;
      case "identified":
        this.player = frame.player ?? null;
        break;
      case "renamed":
        this.player = frame.player;
        remember("name", frame.player.name);
        break;
      case "account":
        if (frame.player.id === this.player?.id) this.player = frame.player;
        break;
      case "games":
        remember(
          "games",
          frame.games.map(({ id }) => id),
        );
        break;
      case "queued":
      case "left_queue":
        this.queued = frame.type === "queued";
        break;
      case "room":
        this.room = frame;
        break;
      case "left_room":
        if (frame.reason === "removed")
          this.identity.notices.emit("The host removed you from the room.");
        else if (!frame.ref) this.identity.notices.emit("You have left the room.");
        this.room = this.rematch = null;
        break;
      case "rematch_offer":
        this.rematch = frame;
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
        race.header = { ...frame, commitment: race.header.commitment };
        this.queued = false;
        if (race.seated || !race.playing) break;
        race.seated = true;
        this.rematch = null;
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
      race.run?.notices.on((text) => this.identity.notices.emit(text));
      race.run?.vanished.on(() => this.lose(race));
    }
    if (frame.type === "board" && race.id === this.#resuming) {
      this.#resuming = null;
      this.resumed.emit(race);
    }
  }

  /** @param {Welcome} welcome */
  #welcome({ player, race: unfinished, room }) {
    if (this.player && this.player.id !== player.id) {
      for (const race of this.races.values()) this.lose(race);
    }
    this.player = player;
    this.#resuming = unfinished;
    this.rematch = null;
    if (this.room?.code !== room) this.room = null;
    for (const { header, unseen } of Race.allSaved().reverse()) {
      if (unseen && header.players.some(({ id }) => id === player.id)) this.#race(header);
    }
    for (const race of this.races.values()) {
      if (race.id === unfinished) race.run?.onResume();
      else if (race.me && !race.end && !race.gone) {
        race.unseat();
        this.#catchUp(race);
      }
    }
  }

  /**
   * @param {Race} race One in which our run went on, or ended, without this tab.
   * @param {ClientMessage} [question]
   */
  async #catchUp(race, question = { type: "sync", race: race.id }) {
    await this.request(question).catch((error) => codeOf(error) === "not_found" && this.lose(race));
  }

  /** @param {RaceHeader} header */
  #race(header) {
    const seat = header.players.find(({ id }) => id === this.player?.id);
    const known = this.races.get(header.race);
    if (known && (known.me || !seat)) return known;
    const race = new Race(this.connection, header, seat?.id ?? null);
    this.races.set(race.id, race);
    for (const old of [...this.races.values()].slice(0, -RACES_KEPT)) {
      if (!old.seated) this.races.delete(old.id);
    }
    return race;
  }
}
