// The socket: requests and their answers, the server's clock, noticing silence, and coming back.

/** @import { ClientMessage, ServerMessage } from "#protocol" */

import { Emitter } from "./emitter.js";

/**
 * @template {string} Type
 * @typedef {Extract<ServerMessage, {type: Type}>} Frame
 */
/**
 * The answers that callers read. The rest reach the session as frames.
 * @typedef {object} Answers
 * @property {Frame<"welcome">} hello
 * @property {Frame<"identified">} identify
 * @property {Frame<"pong">} ping
 * @property {Frame<"account">} register
 * @property {Frame<"account">} change_password
 * @property {Frame<"account">} new_recovery_code
 * @property {Frame<"account">} check_recovery_code
 * @property {Frame<"signed_in">} sign_in
 * @property {Frame<"signed_in">} recover
 * @property {Frame<"devices">} list_devices
 * @property {Frame<"exported_data">} export_data
 * @property {Frame<"room">} create_room
 * @property {Frame<"hint">} get_hint
 * @property {Frame<"daily_info">} get_daily
 * @property {Frame<"leaderboard">} get_leaderboard
 * @property {Frame<"profile">} get_profile
 * @property {Frame<"followed">} list_followed
 * @property {Frame<"replay">} get_replay
 * @property {Frame<"analysis">} get_analysis
 * @property {Frame<"games">} list_games
 * @property {Frame<"queues">} list_queues
 * @property {Frame<"races">} list_races
 * @property {Frame<"event">} create_event
 * @property {Frame<"event">} get_event
 * @property {Frame<"event">} watch_event
 * @property {Frame<"event_results">} get_event_results
 * @property {Frame<"event_csv">} get_event_csv
 * @property {Frame<"csv">} get_leaderboard_csv
 * @property {Frame<"csv">} get_history_csv
 * @property {Frame<"series">} get_series
 * @property {Frame<"events">} list_events
 */
/**
 * @template {ClientMessage} Request
 * @typedef {Request["type"] extends keyof Answers ? Answers[Request["type"]] : ServerMessage} Answer
 */

const REPLACED = 4001;
const SIGNED_OUT = 4002;
const BANNED = 4003;
/** Any close but 1000 keeps our seat in a room. */
const COMING_BACK = 4000;
export const PATIENCE_MS = 10_000;
const RETRY_MS = 700;

// Silence is counted in pulses and not by the clock, so time that the page spent suspended or
// busy isn't held against the server.
const PULSE_MS = 250;
const PULSES = {
  pingWhenWatchful: 3,
  pingOtherwise: 16,
  silent: 7,
  giveUp: PATIENCE_MS / PULSE_MS,
};
/** The server may take seconds over these, waiting for a deal or to check a password. */
const SLOW =
  /^(register|sign_in|recover|change_password|new_recovery|delete_account|practice|race_house|daily|past_daily|start_event)/;
/** The server answers this when it is ready, and others meanwhile, so its wait is no silence. */
const OUT_OF_TURN = "get_analysis";

/** A request that the server refused, or (`offline`) that it may never have seen. */
export class Refusal extends Error {
  /**
   * @param {{code: string, message?: string, race?: string | null}} error
   * @param {string} [request] The type of the request.
   */
  constructor({ code, message, race }, request) {
    super(message);
    this.code = code;
    this.race = race;
    this.request = request;
  }
}

const offline = () => new Refusal({ code: "offline" });

/** @param {unknown} error */
export const codeOf = (error) => (error instanceof Refusal ? error.code : undefined);

/** @param {unknown} error */
export const isPassing = (error) => ["offline", "unavailable"].includes(codeOf(error) ?? "");

export const pause = () => new Promise((resolve) => setTimeout(resolve, RETRY_MS));

function openSocket() {
  const url = new URL("ws", document.baseURI);
  url.protocol = url.protocol.replace("http", "ws");
  return new WebSocket(url);
}

/**
 * Ask one thing on a socket of its own.
 * @template {ClientMessage} Request
 * @param {Request} message
 * @returns {Promise<Answer<Request>>}
 */
export function askApart(message) {
  const socket = openSocket();
  return new Promise((resolve, reject) => {
    socket.onopen = () => socket.send(JSON.stringify(message));
    socket.onclose = () => reject(offline());
    socket.onmessage = ({ data }) => {
      const frame = JSON.parse(data);
      if (frame.type === "error") reject(new Refusal(frame, message.type));
      else resolve(frame);
      socket.close();
    };
  });
}

export class Connection {
  /** @type {"connecting" | "open" | "lost"} */
  status = "connecting";
  /** Whether the server is answering `unavailable`. */
  stalled = false;
  /** Whether an answer is overdue, on a socket that still seems open. */
  silent = false;
  /** Set while a dead socket would cost something, so that it is noticed within 3 s. */
  watchful = false;
  /** The server's time when we last heard from it. */
  heardAt = Date.now();
  /** @type {number | null} Our round trip, as the server has measured it. */
  pingMs = null;
  changed = new Emitter();
  /** @type {Emitter<ServerMessage>} */
  frames = new Emitter();
  /** @type {Emitter<{banned: boolean}>} The server has taken our seat away. We come back to look. */
  dismissed = new Emitter();

  #introduce;
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<unknown, {type: string, resolve: (frame: any) => void, reject: (error: Refusal) => void}>} */
  #asked = new Map();
  #lastRef = 0;
  #failures = 0;
  #clockOffset = 0;
  #quickestPing = Infinity;
  /** Pulses since the last frame, with an answer due, of the present stall, and since a ping. */
  #pulses = { quiet: 0, waiting: 0, stalled: 0, sincePing: 0 };
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #retry;

  /** @param {() => Promise<void>} introduce What is said on each new socket before it is open. */
  constructor(introduce) {
    this.#introduce = introduce;
    this.reconnect();
    setInterval(() => this.#pulse(), PULSE_MS);
    const check = () => (this.status === "lost" ? this.reconnect() : this.#ping());
    addEventListener("online", check);
    document.addEventListener("visibilitychange", () => document.hidden || check());
  }

  /** Whether what we send may not be reaching the store. */
  get cutOff() {
    return this.status !== "open" || this.silent || this.stalled;
  }

  /** The server's time. */
  now() {
    return Date.now() + this.#clockOffset;
  }

  reconnect() {
    this.#drop(this.status === "lost" ? "lost" : "connecting");
    const socket = openSocket();
    this.#socket = socket;
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = ({ code }) => this.#closed(code);
    socket.onopen = async () => {
      this.#ping();
      await this.#introduce();
      if (socket !== this.#socket) return;
      this.#failures = 0;
      this.status = "open";
      this.changed.emit();
    };
  }

  /** Wait for the connection to be up, but not for ever. */
  async opened() {
    if (!(await this.changed.until(() => this.status === "open", PATIENCE_MS))) throw offline();
  }

  /**
   * Ask now, and only once.
   * @template {ClientMessage} Request
   * @param {Request} message
   * @returns {Promise<Answer<Request>>}
   */
  send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return Promise.reject(offline());
    const [ref, { type }] = [++this.#lastRef, message];
    this.#socket.send(JSON.stringify({ ...message, ref }));
    return new Promise((resolve, reject) => this.#asked.set(ref, { type, resolve, reject }));
  }

  /** @param {ServerMessage} frame */
  #receive(frame) {
    const unavailable = frame.type === "error" && frame.code === "unavailable";
    Object.assign(this.#pulses, { quiet: 0, waiting: 0 });
    this.heardAt = this.now();
    if (frame.type === "pong") this.pingMs = frame.ping_ms ?? this.pingMs;
    this.#note({ silent: false, stalled: frame.type === "pong" ? this.stalled : unavailable });
    this.frames.emit(frame);
    const asker = this.#asked.get(frame.ref);
    this.#asked.delete(frame.ref);
    if (frame.type === "error") asker?.reject(new Refusal(frame, asker.type));
    else asker?.resolve(frame);
  }

  /** @param {{silent: boolean, stalled: boolean}} state */
  #note(state) {
    if (state.silent === this.silent && state.stalled === this.stalled) return;
    Object.assign(this, state);
    this.changed.emit();
  }

  async #ping() {
    const sent = Date.now();
    this.#pulses.sincePing = 0;
    const pong = await this.send({ type: "ping" }).catch(() => null);
    const trip = Date.now() - sent;
    // A ping that waited behind other requests says little about when it was answered.
    if (!pong || trip > 2 * this.#quickestPing + 50) return;
    this.#quickestPing = Math.min(this.#quickestPing, trip);
    this.#clockOffset = pong.now - sent - trip / 2;
    this.heardAt = this.now();
  }

  /** A browser can take minutes to notice a dead socket, and another node may be well. */
  #pulse() {
    if (!this.#socket) return;
    const pulses = this.#pulses;
    const asked = [...this.#asked.values()]
      .map(({ type }) => type)
      .filter((type) => type !== OUT_OF_TURN);
    const waiting = asked.length > 0 || this.#socket.readyState === WebSocket.CONNECTING;
    pulses.quiet++;
    pulses.sincePing++;
    pulses.waiting = waiting ? pulses.waiting + 1 : 0;
    pulses.stalled = this.stalled ? pulses.stalled + 1 : 0;
    if (Math.max(pulses.waiting, pulses.stalled) > PULSES.giveUp) {
      this.#closed(COMING_BACK);
    } else if (pulses.waiting >= PULSES.silent && !asked.some((type) => SLOW.test(type))) {
      this.#note({ silent: true, stalled: this.stalled });
    } else if (!waiting) {
      const probe = this.watchful && pulses.quiet >= PULSES.pingWhenWatchful;
      if (probe || pulses.sincePing >= PULSES.pingOtherwise) this.#ping();
    }
  }

  /** @param {number} code */
  #closed(code) {
    if ([REPLACED, SIGNED_OUT, BANNED].includes(code)) {
      this.dismissed.emit({ banned: code === BANNED });
      this.reconnect();
      return;
    }
    this.#drop("lost");
    const ceiling = Math.min(250 * 2 ** this.#failures++, 4000);
    this.#retry = setTimeout(() => this.reconnect(), ceiling * (0.5 + Math.random() / 2));
  }

  /** @param {Connection["status"]} status */
  #drop(status) {
    clearTimeout(this.#retry);
    if (this.#socket) {
      Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null });
      this.#socket.close(COMING_BACK);
    }
    this.#socket = null;
    this.#quickestPing = Infinity;
    this.#pulses.waiting = 0;
    for (const { reject } of this.#asked.values()) reject(offline());
    this.#asked.clear();
    Object.assign(this, { status, stalled: false, silent: false });
    this.changed.emit();
  }
}
