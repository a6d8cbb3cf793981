// The answer to a question, kept true. It is asked again whenever the session says that it may be
// stale, so no page has to think of reconnects, other tabs, midnight or the operator.

/** @import { ClientMessage } from "#protocol" */
/** @import { Answer } from "./connection.js" */
/** @import { Session } from "./session.js" */

import { codeOf, isPassing } from "./connection.js";
import { Emitter } from "./emitter.js";

/** @template {ClientMessage} Request */
export class Reading {
  changed = new Emitter();
  /** @type {Answer<Request> | null} The latest answer. It outlasts a lost connection. */
  answer = null;
  /** @type {unknown} Why there is no answer. */
  error = null;

  #session;
  #request;
  #asking = false;
  #again = false;

  /**
   * @param {Session} session
   * @param {Request} request
   * @param {AbortSignal} until
   * @param {number} [everyMs] For an answer that changes by the second.
   */
  constructor(session, request, until, everyMs) {
    this.#session = session;
    this.#request = request;
    this.until = until;
    // Someone who has declined to give an invite key isn't asked for it again and again.
    const declined = () => codeOf(this.error) === "invite_required" && !session.player;
    session.stale.on(() => declined() || this.refresh(), until);
    if (everyMs && !until.aborted) {
      const timer = setInterval(() => document.hidden || declined() || this.refresh(), everyMs);
      until.addEventListener("abort", () => clearInterval(timer));
    }
    this.refresh();
  }

  /** The first answer, for a page that can show nothing without it. Throws the refusal. */
  async first() {
    await this.changed.until(() => !!(this.answer || this.error));
    if (!this.answer) throw this.error;
    return this.answer;
  }

  async refresh() {
    this.#again = this.#asking;
    if (this.#asking) return;
    this.#asking = true;
    try {
      const answer = await this.#session.request(this.#request);
      Object.assign(this, { answer: { ...answer, ref: null }, error: null });
    } catch (error) {
      if (!this.answer || !isPassing(error)) Object.assign(this, { answer: null, error });
    }
    this.#asking = false;
    this.changed.emit();
    if (this.#again && this.answer && !this.until.aborted) this.refresh();
  }
}
