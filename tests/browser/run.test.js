// The run that is shown ahead of the server, over a link whose every delay and fault we choose.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settle } from "node:timers/promises";

import { UNKNOWN } from "../../client_ref/samedeal_client/web/games/cards.js";
import { isLegal, play } from "../../client_ref/samedeal_client/web/games/position.js";
import { replay } from "../../client_ref/samedeal_client/web/games/record.js";
import { GAMES } from "../../client_ref/samedeal_client/web/games/registry.js";
import { shuffle } from "../../client_ref/samedeal_client/web/games/seed.js";
import { Refusal } from "../../client_ref/samedeal_client/web/net/connection.js";
import { Run } from "../../client_ref/samedeal_client/web/net/run.js";

const [bobby] = GAMES;
const tap = (pile) => ({ kind: "tap", pile });

function randomFrom(seed) {
  let state = seed * 7919 + 1;
  return (below) => {
    state = (state * 48271) % 2147483647;
    return state % below;
  };
}

/** A run and its server. Requests wait in `outbox`, and answers in `inbox`, until moved on. */
class Link {
  outbox = [];
  inbox = [];
  log = [];

  constructor(game, seed) {
    Object.assign(this, { game, seed, position: game.deal(shuffle(game, seed)) });
    this.run = new Run(this, game, this.board());
  }

  board() {
    const { position, log } = this;
    const counts = Object.entries(position.hidden).map(([pile, cards]) => [pile, cards.length]);
    const unseen = { stock: position.stock.length, hidden: Object.fromEntries(counts) };
    return { ...position, ...unseen, type: "board", race: "r", seq: log.length };
  }

  send(request) {
    return new Promise((resolve, reject) => this.outbox.push({ request, resolve, reject }));
  }

  serve() {
    const asked = this.outbox.shift();
    if (!asked) return;
    const { type, seq, move } = asked.request;
    let answer = this.board();
    if (type === "move" && seq !== this.log.length + 1) {
      answer = { type: "error", code: "bad_seq" };
    } else if (type === "move") {
      assert.ok(isLegal(this.game, this.position, move), `${move} was sent, and is illegal`);
      this.position = play(this.game, this.position, move);
      this.log.push(move);
      answer = { ...this.board(), type: "moved" };
    }
    this.inbox.push({ ...asked, answer });
  }

  async deliver() {
    if (!this.inbox.length) return;
    const { answer, resolve, reject } = this.inbox.shift();
    if (answer.type === "moved") this.run.onMoved(answer);
    if (answer.type === "board") this.run.onBoard(answer);
    if (answer.type === "error") reject(new Refusal(answer));
    else resolve(answer);
    await settle();
  }

  async drain() {
    while (this.outbox.length || this.inbox.length) {
      this.serve();
      await this.deliver();
    }
  }

  /** Lose whatever is on its way, and come back. */
  async cut() {
    for (const { reject } of [...this.inbox.splice(0), ...this.outbox.splice(0)]) {
      reject(new Refusal({ code: "offline" }));
    }
    await settle();
    this.run.onResume();
    this.run.onBoard(this.board());
  }
}

test("hurried taps over a slow, breaking link make the moves that patient ones would", async () => {
  for (let seed = 0; seed < 20; seed++) {
    const random = randomFrom(seed);
    const [patient, hurried] = [new Link(bobby, `${seed}`), new Link(bobby, `${seed}`)];
    for (let count = 0; count < 250; count++) {
      const pile = ["stock", "stock", "w", "w", "w", "f1", "f2"][random(7)];
      const chain = pile[0] === "f" ? patient.position.piles[pile] : [];
      const index = random(chain.length || 1);
      const gesture = { ...tap(pile), named: chain[index] && { index, card: chain[index] } };
      patient.run.input(gesture);
      await patient.drain();
      hurried.run.input(gesture);
      for (let steps = random(4); steps > 0; steps--) hurried.serve();
      for (let steps = random(4); steps > 0; steps--) await hurried.deliver();
      if (random(40) === 0) await hurried.cut();
    }
    await hurried.drain();
    assert.ok(patient.log.length > 50);
    assert.deepEqual(hurried.log, patient.log);
    assert.deepEqual(hurried.run.position.piles, hurried.position.piles);
    assert.ok(hurried.run.settled);
  }
});

for (const game of GAMES) {
  test(`${game.name}: no tap on unknown cards sends an illegal move`, async () => {
    for (let seed = 0; seed < 10; seed++) {
      const [random, link] = [randomFrom(seed), new Link(game, `${seed}`)];
      const piles = ["stock", ...Object.keys(link.position.piles)];
      for (let count = 0; count < 400; count++) {
        link.run.input(tap(piles[random(piles.length)]));
        if (random(12) === 0) await link.drain();
      }
      await link.drain();
      assert.ok(link.log.length > 20);
      assert.deepEqual(link.run.position.piles, link.position.piles);
    }
  });
}

test("a draw shows at once, face down in the first pass and face up in the next", async () => {
  const link = new Link(bobby, "passes");
  link.run.input(tap("stock"));
  assert.deepEqual(link.run.position.piles.w, [UNKNOWN]);
  for (let count = 0; count < 51; count++) link.run.input(tap("stock"));
  await link.drain();
  link.run.input(tap("stock"));
  assert.deepEqual(link.run.position.piles.w, [shuffle(bobby, "passes")[1]]);
});

test("a drag moves the card that was taken hold of, or none", async () => {
  const link = new Link(bobby, "example-0");
  link.run.input(tap("stock"));
  link.run.input(tap("stock"));
  await link.drain();
  const carry = (card, index) => ({
    kind: "carry",
    pile: "w",
    target: "f2",
    named: { card, index },
  });
  link.run.input(carry("4H", 0));
  link.run.input(carry("4H", 1));
  link.run.input(carry("TS", 1));
  await link.drain();
  assert.deepEqual(link.position.piles, { w: ["4H"], f1: ["KC"], f2: ["TS"] });
});

test("a board from behind replaces ours, and the player is told", async () => {
  const link = new Link(bobby, "failover");
  const notices = [];
  link.run.notices.on((text) => notices.push(text));
  for (let count = 0; count < 3; count++) link.run.input(tap("stock"));
  await link.drain();
  link.run.input(tap("stock"));
  link.log = ["draw"];
  link.position = replay(bobby, "failover", link.log)[1];
  await link.cut();
  await link.drain();
  assert.deepEqual(link.log, ["draw"]);
  assert.deepEqual(link.run.position.piles, link.position.piles);
  assert.match(notices.join(), /lost your latest moves/);
});
