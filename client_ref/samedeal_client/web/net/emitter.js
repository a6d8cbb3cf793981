/** @template [Value=void] */
export class Emitter {
  /** @type {Set<(value: Value) => void>} */
  #listeners = new Set();

  /**
   * @param {(value: Value) => void} listener
   * @param {AbortSignal} [until]
   */
  on(listener, until) {
    if (until?.aborted) return;
    this.#listeners.add(listener);
    until?.addEventListener("abort", () => this.#listeners.delete(listener));
  }

  /** @param {Value} value */
  emit(value) {
    for (const listener of [...this.#listeners]) listener(value);
  }

  /**
   * Resolve once `holds` does, looking now and at each emission. False if time runs out first.
   * @param {() => boolean} holds
   * @param {number} [limitMs]
   * @returns {Promise<boolean>}
   */
  until(holds, limitMs) {
    return new Promise((resolve) => {
      const done = new AbortController();
      /** @param {boolean} held */
      const finish = (held) => {
        clearTimeout(timer);
        done.abort();
        resolve(held);
      };
      const timer = limitMs === undefined ? undefined : setTimeout(finish, limitMs, false);
      this.on(() => holds() && finish(true), done.signal);
      if (holds()) finish(true);
    });
  }
}
