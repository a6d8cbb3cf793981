// The events that the server has told this page of: those that we are in, organise or watch.

/** @import { EventInfo, EventLive, ServerMessage } from "#protocol" */
/** @import { Session } from "../net/session.js" */

import { Emitter } from "../net/emitter.js";

/** How many standings a pushed `event` has. */
const PUSHED_STANDINGS = 30;

/** @param {{format: string}} event */
export const isArena = ({ format }) => format === "arena";

/** @param {EventInfo} event In an arena, each pairing counts as a round: these are left out. */
const stageOf = (event) => [event.state, isArena(event) || [event.round, event.racing]].join();

export class KnownEvents {
  /** An event has begun or ended, or one of its rounds has. */
  advanced = new Emitter();

  /** @type {Map<string, EventInfo>} */
  #events = new Map();
  /** @type {Set<string>} Those that we have heard of since the last `welcome`. */
  #fresh = new Set();
  /** @type {EventLive | null} */
  #live = null;

  /** @param {string} id */
  get(id) {
    return this.#events.get(id);
  }

  /** The unfinished events in which we are dealt in. */
  get entered() {
    return [...this.#events.values()].filter(
      ({ event, state, own }) =>
        this.#fresh.has(event) && state !== "finished" && own?.status === "in",
    );
  }

  /** @param {EventInfo} event The one that we watch. Null unless races are under way in it. */
  liveIn(event) {
    const live = this.#live;
    const current = live?.event === event.event && (isArena(event) || live.round === event.round);
    return event.racing && current ? live : null;
  }

  /** @param {ServerMessage} frame */
  receive(frame) {
    if (frame.type === "welcome") this.#fresh.clear();
    if (frame.type === "event_live") this.#live = frame;
    if (frame.type !== "event") return;
    const before = this.#events.get(frame.event);
    const standings = frame.standings.slice(0, PUSHED_STANDINGS);
    this.#events.set(frame.event, { ...frame, standings, ref: undefined });
    this.#fresh.add(frame.event);
    if (before && stageOf(before) !== stageOf(frame)) this.advanced.emit();
  }
}

/**
 * Watch an event until `until`, across lost connections.
 * @param {Session} session
 * @param {string} key Its id, code or link.
 * @param {AbortSignal} until
 * @returns {Promise<() => EventInfo>} What gives its latest state.
 */
export async function watchEvent(session, key, until) {
  until.addEventListener("abort", () => {
    session.connection.send({ type: "unwatch" }).catch(() => {});
  });
  const first = await session.read({ type: "watch_event", event: key }, until).first();
  return () => session.events.get(first.event) ?? first;
}
