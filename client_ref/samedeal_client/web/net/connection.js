// The socket: requests and their answers, saying hello, the server's clock, and coming back.

/** @import { ClientMessage, ServerMessage } from "#protocol" */

import { Emitter } from "./emitter.js";
import { recall, remember } from "./saved.js";

/**
 * @template {string} Type
 * @typedef {Extract<ServerMessage, {type: Type}>} Frame
 */
/**
 * The answers that callers read. The rest reach the session as frames.
 * @typedef {object} Answers
 * @property {Frame<"welcome">} hello
 * @property {Frame<"pong">} ping
 * @property {Frame<"room">} create_room
 * @property {Frame<"hint">} get_hint
 * @property {Frame<"daily_info">} get_daily
 * @property {Frame<"leaderboard">} get_leaderboard
 * @property {Frame<"profile">} get_profile
 * @property {Frame<"replay">} get_replay
 * @property {Frame<"races">} list_races
 */
/**
 * @template {ClientMessage} Request
 * @typedef {Request["type"] extends keyof Answers ? Answers[Request["type"]] : ServerMessage} Answer
 */

const PROTOCOL = 1;
const REPLACED = 4001;
const BANNED = 4003;
/** Any close but 1000 keeps our seat in a room. */
const COMING_BACK = 4000;
const PING_EVERY_MS = 4000;
const PATIENCE_MS = 10_000;
const RETRY_MS = 700;
const SAFE_TO_REPEAT = /^(get_|list_|leave_|watch|ping|sync|queue|join_room|set_name|stop)/;

/** Why a connection doesn't come back by itself. */
export const SHUT_OUT = {
  replaced: "You are playing in another tab or on another device.",
  banned: "This player is banned from the server.",
};

/** A request that the server refused, or (`offline`) that it may never have seen. */
export class Refusal extends Error {
  /** @param {{code: string, message: string}} error */
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

const offline = () => new Refusal({ code: "offline", message: "The server can't be reached." });

/** @param {unknown} error */
export const codeOf = (error) => (error instanceof Refusal ? error.code : undefined);

/** @param {unknown} error */
export const isPassing = (error) => ["offline", "unavailable"].includes(codeOf(error) ?? "");

export const pause = () => new Promise((resolve) => setTimeout(resolve, RETRY_MS));

function openSocket() {
  const url = new URL("ws", location.href);
  url.protocol = url.protocol.replace("http", "ws");
  return new WebSocket(url);
}

/**
 * Ask the server whose token this is, without giving up the player that we have.
 * @param {string} token
 * @returns {Promise<Frame<"welcome">>}
 */
export function tryToken(token) {
  const socket = openSocket();
  return new Promise((resolve, reject) => {
    socket.onopen = () => socket.send(JSON.stringify({ type: "hello", protocol: PROTOCOL, token }));
    socket.onclose = () => reject(offline());
    socket.onmessage = ({ data }) => {
      const frame = JSON.parse(data);
      if (frame.type === "welcome") resolve(frame);
      else reject(new Refusal(frame));
      socket.close(COMING_BACK);
    };
  });
}

export class Connection {
  /** @type {"connecting" | "open" | "lost" | "replaced" | "banned"} */
  status = "connecting";
  /** Whether the server is answering `unavailable`. */
  stalled = false;
  changed = new Emitter();
  /** @type {Emitter<ServerMessage>} */
  frames = new Emitter();
  /** @type {Emitter<string>} */
  notices = new Emitter();
  /** @type {(refusal: string | null) => Promise<string | null>} Null when the player declines. */
  askInvite = async () => null;

  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<unknown, {resolve: (frame: any) => void, reject: (error: Refusal) => void}>} */
  #asked = new Map();
  #lastRef = 0;
  #failures = 0;
  #clockOffset = 0;
  #quickestPing = Infinity;
  #waitingSince = 0;
  #stalledSince = 0;
  #wantsPlayer = false;
  /** @type {string | undefined} */
  #token;
  /** @type {Promise<void> | null} */
  #greeting = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #retry;

  constructor() {
    this.reconnect();
    setInterval(() => this.#checkPulse(), PING_EVERY_MS);
    addEventListener("online", () => this.status === "lost" && this.reconnect());
  }

  /** The server's time. */
  now() {
    return Date.now() + this.#clockOffset;
  }

  /** Connect afresh, which also takes the player back from another tab. */
  reconnect() {
    this.#drop(this.status === "lost" ? "lost" : "connecting");
    const socket = openSocket();
    this.#socket = socket;
    this.#waitingSince = Date.now();
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = ({ code }) => this.#closed(code);
    socket.onopen = async () => {
      this.#readClock();
      if (this.#wantsPlayer) await this.#greet().catch(() => {});
      if (socket !== this.#socket) return;
      this.#failures = 0;
      this.status = "open";
      this.changed.emit();
    };
  }

  /** Be a player from now on: the saved one, or else a new one. Only watching needs none. */
  async identify() {
    this.#wantsPlayer = true;
    await this.#opened();
    await this.#greet();
  }

  /**
   * Ask once the connection is up, and again through a passing fault if that is safe.
   * @template {ClientMessage} Request
   * @param {Request} message
   * @returns {Promise<Answer<Request>>}
   */
  async request(message) {
    const giveUpAt = Date.now() + PATIENCE_MS;
    for (;;) {
      await this.#opened();
      try {
        return await this.send(message);
      } catch (error) {
        if (Date.now() > giveUpAt) throw error;
        if (codeOf(error) === "hello_required") await this.identify();
        else if (isPassing(error) && SAFE_TO_REPEAT.test(message.type)) await pause();
        else throw error;
      }
    }
  }

  /**
   * Ask now, and only once.
   * @template {ClientMessage} Request
   * @param {Request} message
   * @returns {Promise<Answer<Request>>}
   */
  send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return Promise.reject(offline());
    const ref = ++this.#lastRef;
    this.#socket.send(JSON.stringify({ ...message, ref }));
    return new Promise((resolve, reject) => this.#asked.set(ref, { resolve, reject }));
  }

  async #opened() {
    await this.changed.until(() => !["connecting", "lost"].includes(this.status), PATIENCE_MS);
    const { status } = this;
    if (status === "replaced" || status === "banned") {
      throw new Refusal({ code: status, message: SHUT_OUT[status] });
    }
    if (status !== "open") throw offline();
  }

  #greet() {
    this.#greeting ??= this.#sayHello().catch((error) => {
      this.#greeting = null;
      throw error;
    });
    return this.#greeting;
  }

  async #sayHello() {
    for (;;) {
      const token = this.#token ?? recall("token");
      const fields = token ? { token } : { name: recall("name"), invite: recall("invite") };
      try {
        const welcome = await this.send({ type: "hello", protocol: PROTOCOL, ...fields });
        this.#token = welcome.token;
        if (!token) remember("token", welcome.token);
        remember("invite", undefined);
        // What the player was doing follows the welcome, and so comes before this answer.
        await this.send({ type: "ping" });
        return;
      } catch (error) {
        await this.#mendHello(/** @type {Refusal} */ (error));
      }
    }
  }

  /** @param {Refusal} refusal Thrown again unless another hello may do better. */
  async #mendHello(refusal) {
    if (refusal.code === "unavailable") {
      await pause();
    } else if (refusal.code === "bad_token") {
      this.#token = undefined;
      remember("token", undefined);
      this.notices.emit("This server doesn't know your saved player, so you are a new guest.");
    } else if (refusal.code === "invite_required") {
      const key = await this.askInvite(recall("invite") ? refusal.message : null);
      if (key === null) throw refusal;
      remember("invite", key);
    } else {
      if (refusal.code === "banned") this.#drop("banned");
      throw refusal;
    }
  }

  /** @param {ServerMessage} frame */
  #receive(frame) {
    this.#waitingSince = 0;
    if (frame.type !== "pong") this.#stall(frame.type === "error" && frame.code === "unavailable");
    this.frames.emit(frame);
    const asker = this.#asked.get(frame.ref);
    this.#asked.delete(frame.ref);
    if (frame.type === "error") asker?.reject(new Refusal(frame));
    else asker?.resolve(frame);
  }

  /** @param {boolean} stalled */
  #stall(stalled) {
    if (stalled === this.stalled) return;
    this.stalled = stalled;
    this.#stalledSince = Date.now();
    this.changed.emit();
  }

  async #readClock() {
    const sent = Date.now();
    const pong = await this.send({ type: "ping" }).catch(() => null);
    const trip = Date.now() - sent;
    // A ping that waited behind other requests says little about when it was answered.
    if (!pong || trip > 2 * this.#quickestPing + 50) return;
    this.#quickestPing = Math.min(this.#quickestPing, trip);
    this.#clockOffset = pong.now - sent - trip / 2;
  }

  /** A browser can take minutes to notice a dead socket, and another node may be well. */
  #checkPulse() {
    if (!this.#socket) return;
    const silent = this.#waitingSince && Date.now() - this.#waitingSince > PATIENCE_MS;
    if (silent || (this.stalled && Date.now() - this.#stalledSince > PATIENCE_MS)) {
      this.#closed(COMING_BACK);
      return;
    }
    this.#waitingSince ||= Date.now();
    this.#readClock();
  }

  /** @param {number} code */
  #closed(code) {
    if (code === REPLACED || code === BANNED) {
      this.#drop(code === REPLACED ? "replaced" : "banned");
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
    this.#greeting = null;
    this.#quickestPing = Infinity;
    for (const { reject } of this.#asked.values()) reject(offline());
    this.#asked.clear();
    this.stalled = false;
    this.status = status;
    this.changed.emit();
  }
}
