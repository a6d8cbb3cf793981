// Who this tab is to the server. A player has one seat: the connection that may play, wait and be
// in a room. Any other tab of theirs only looks, until the player asks to play in it.

/** @import { Identified } from "#protocol" */

import { hasFlag } from "../games/modes.js";
import { Connection, codeOf, pause, Refusal } from "./connection.js";
import { Emitter } from "./emitter.js";
import { inviteKeys } from "./pasted.js";
import { recall, recallInTab, remember, rememberInTab } from "./saved.js";

const PROTOCOL = 1;
const UNKNOWN_TOKEN =
  "This server doesn't know your saved player, so you are a new guest. If you have an account, sign in.";

/** After a reload we are the same client, and get the seat back. A tab opened from this one isn't. */
function clientId() {
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  const kept = arrival?.type === "navigate" ? undefined : recallInTab("client");
  return kept ?? crypto.getRandomValues(new Uint32Array(2)).join("-");
}

export class Identity {
  connection = new Connection(() => this.#introduce());
  changed = new Emitter();
  /** @type {Emitter<string>} */
  notices = new Emitter();
  /** The token that this tab was using has been signed out, and the browser has no other. */
  signedOut = new Emitter();
  /** @type {(wrong: boolean) => Promise<string | null>} Null when the player declines. */
  askInvite = async () => null;

  /** Whether this tab has the seat. It stays true while a lost connection is being mended. */
  seated = false;
  banned = false;
  /** @type {Identified | null} While we only look: what the player is doing elsewhere. */
  elsewhere = null;
  /** @type {string | undefined} This tab keeps its player, whoever another tab becomes. */
  token;

  #client = clientId();
  /** Whether each new connection asks for the seat. */
  #wantsSeat = !!recallInTab("client");
  /** @type {Promise<void> | null} The `hello` of this connection. */
  #greeting = null;
  /** @type {Promise<string | null> | null} */
  #askingInvite = null;

  constructor() {
    this.connection.dismissed.on(({ banned }) => {
      this.banned = banned;
      this.#unseat();
    });
  }

  /** Take the seat if we are a player already and no other tab has it. True if we have it. */
  async sitIfFree() {
    this.#wantsSeat ||= this.connection.status !== "open";
    await this.connection.opened();
    if (this.#token()) await this.#greet(false).catch(() => this.look());
    return this.seated;
  }

  /** Take the seat, as a new guest if need be, but not from a tab that is in the middle of a race. */
  async takeSeat() {
    await this.connection.opened();
    await this.look();
    const { connected, race, mode } = this.elsewhere ?? {};
    if (connected && race && !hasFlag(mode, "yields")) throw new Refusal({ code: "busy", race });
    await this.playHere();
  }

  /** Take the seat, whoever has it. */
  async playHere() {
    await this.connection.opened();
    // A `hello` that is on its way may be one that gives way.
    await this.#greeting?.catch(() => {});
    await this.#greet(true);
  }

  /** Be known without the seat, or ask again what the player is doing. */
  async look() {
    const token = this.#token();
    if (!token || this.#greeting) return;
    try {
      const answer = await this.#persist(() => this.connection.send({ type: "identify", token }));
      this.token = token;
      this.elsewhere = this.seated ? null : answer;
      this.banned = false;
    } catch (error) {
      if (!["bad_token", "banned"].includes(codeOf(error) ?? "")) throw error;
    }
    this.changed.emit();
  }

  #token() {
    return this.token ?? recall("token");
  }

  async #introduce() {
    this.#greeting = null;
    if (this.#wantsSeat && (this.#token() || this.seated)) await this.#greet(false).catch(() => {});
    await this.look().catch(() => {});
  }

  /** @param {boolean} takeOver */
  #greet(takeOver) {
    const greeting =
      this.#greeting ??
      this.#sayHello(takeOver).catch((error) => {
        if (this.#greeting === greeting) this.#greeting = null;
        if (codeOf(error) !== "offline") this.#unseat();
        throw error;
      });
    this.#greeting = greeting;
    return greeting;
  }

  /** @param {boolean} takeOver */
  async #sayHello(takeOver) {
    this.#wantsSeat = true;
    let known = null;
    // If this tab's token is refused, the browser may have another, which no guest must replace.
    for (let token = this.#token(); token && !known; token = this.#token()) {
      known = await this.#hello({ token, take_over: takeOver }).catch(ifUnknown);
    }
    if (!known) remember("token", (await this.#helloAsGuest()).token);
    // What the player was doing follows the welcome, and so comes before this answer.
    await this.connection.send({ type: "ping" });
  }

  async #helloAsGuest() {
    for (;;) {
      const pasted = recall("invite");
      for (const invite of pasted ? inviteKeys(pasted) : [undefined]) {
        try {
          const welcome = await this.#hello({ name: recall("name"), invite });
          remember("invite", undefined);
          return welcome;
        } catch (error) {
          if (codeOf(error) !== "invite_required") throw error;
        }
      }
      // One question serves every `hello`, if the connection is lost while it is open.
      this.#askingInvite ??= this.askInvite(!!pasted);
      const typed = await this.#askingInvite;
      this.#askingInvite = null;
      remember("invite", typed ?? undefined);
      if (typed === null) throw new Refusal({ code: "invite_required" });
    }
  }

  /** @param {{token?: string, take_over?: boolean, name?: string, invite?: string}} fields */
  async #hello(fields) {
    const hello = { protocol: PROTOCOL, client: this.#client, ...fields };
    const welcome = await this.#persist(() => this.connection.send({ type: "hello", ...hello }));
    Object.assign(this, { token: welcome.token, seated: true, banned: false, elsewhere: null });
    rememberInTab("client", this.#client);
    this.changed.emit();
    return welcome;
  }

  /**
   * Ask until the store answers, and take note of what a refusal says about our player.
   * @template Answer
   * @param {() => Promise<Answer>} ask
   */
  async #persist(ask) {
    for (;;) {
      try {
        return await ask();
      } catch (error) {
        if (codeOf(error) === "banned") this.banned = true;
        if (codeOf(error) === "bad_token") this.#forgetToken();
        if (codeOf(error) !== "unavailable") throw error;
        await pause();
      }
    }
  }

  #forgetToken() {
    const wasKnown = !!this.token;
    if (recall("token") === this.#token()) remember("token", undefined);
    Object.assign(this, { token: undefined, elsewhere: null });
    if (recall("token")) return;
    // The next guest here would seem to be signed in, and would race under the account's name.
    if (recall("hasAccount")) remember("name", undefined);
    remember("hasAccount", undefined);
    if (wasKnown) this.signedOut.emit();
    else this.notices.emit(UNKNOWN_TOKEN);
  }

  #unseat() {
    this.seated = this.#wantsSeat = false;
    rememberInTab("client", undefined);
    this.changed.emit();
  }
}

/** @param {unknown} error Thrown again, unless it only says that a token is unknown. */
function ifUnknown(error) {
  if (codeOf(error) !== "bad_token") throw error;
  return null;
}
