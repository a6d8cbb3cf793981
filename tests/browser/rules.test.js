// The browser's rules, shuffle and verifier against the published vectors.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import {
  commitment,
  isSpent,
  legalMoves,
  play,
  shuffle,
} from "../../client_ref/samedeal_client/web/games/position.js";
import { replay } from "../../client_ref/samedeal_client/web/games/record.js";
import { GAMES } from "../../client_ref/samedeal_client/web/games/registry.js";
import { sha256 } from "../../client_ref/samedeal_client/web/games/sha256.js";

const vector = (name) =>
  JSON.parse(readFileSync(new URL(`../../protocol/vectors/${name}.json`, import.meta.url), "utf8"));

const asBoard = (game, position) => ({
  ...position,
  stock: position.stock.length,
  legal: legalMoves(game, position).sort(),
});

const countLines = (game, position, depth) =>
  depth === 0
    ? 1
    : legalMoves(game, position).reduce(
        (sum, move) => sum + countLines(game, play(game, position, move), depth - 1),
        0,
      );

test("SHA-256 agrees with Node's at every length around its blocks, in any script", () => {
  for (let length = 0; length < 200; length++) {
    for (const text of ["x".repeat(length), "é♠🂡".repeat(length)]) {
      assert.equal(sha256(text), createHash("sha256").update(text).digest("hex"));
    }
  }
});

for (const game of GAMES) {
  const { deals, games } = vector(game.id);

  test(`${game.name}: deals, commitments and move trees`, () => {
    for (const deal of deals) {
      const deck = shuffle(game, deal.seed);
      assert.equal(deck.join(" "), deal.deck);
      assert.equal(commitment(game, deal.seed), deal.commitment);
      assert.deepEqual(asBoard(game, game.deal(deck)), deal.start);
      const counts = deal.move_tree.map((_, index) => countLines(game, game.deal(deck), index + 1));
      assert.deepEqual(counts, deal.move_tree);
    }
  });

  test(`${game.name}: winning lines`, () => {
    for (const line of games) {
      const positions = replay(game, line.seed, line.moves.split(" "));
      const counts = positions.slice(0, -1).map((each) => legalMoves(game, each).length);
      const scores = positions.slice(1).map(({ score }) => score);
      assert.equal(counts.join(" "), line.legal_counts);
      assert.equal(scores.join(" "), line.scores);
      assert.deepEqual(asBoard(game, positions.at(-1)), line.end);
    }
  });

  test(`${game.name}: illegal and malformed moves`, () => {
    const { illegal, malformed } = vector("refused_moves");
    for (const { seed, after, move, why } of illegal.filter((each) => each.game === game.id)) {
      const moves = games.find((line) => line.seed === seed).moves.split(" ");
      assert.throws(() => replay(game, seed, [...moves.slice(0, after), move]), /illegal/, why);
    }
    for (const move of malformed[game.id]) {
      assert.throws(() => replay(game, "any", [move]), /illegal/, move);
    }
  });

  test(`${game.name}: a tap makes only legal moves, and a winning line is never spent`, () => {
    for (const position of replay(game, games[0].seed, games[0].moves.split(" "))) {
      assert.equal(isSpent(game, position), false);
      for (const pile of Object.keys(position.piles)) {
        game.tap(position, pile).reduce((before, move) => {
          assert.ok(legalMoves(game, before).includes(move), move);
          return play(game, before, move);
        }, position);
      }
    }
  });
}

test("a tap in Bobby slides the chain until the waste's card fits, or else all of it", () => {
  const piles = { w: ["3D"], f1: ["4C", "5C", "6C", "7C"], f2: ["8H"] };
  const position = { piles, stock: [], redeals: 0, base: null, score: 5 };
  assert.deepEqual(GAMES[0].tap(position, "f1"), Array(3).fill("f1-f2"));
  piles.w = ["JD"];
  assert.deepEqual(GAMES[0].tap(position, "f1"), Array(4).fill("f1-f2"));
});

test("a position whose only moves go round in circles is spent", () => {
  const game = GAMES[1];
  const dealt = game.deal(Array(game.cards).fill("9S"));
  const piles = { ...dealt.piles, w: ["5C"], r: ["4C"], f1: ["AS"] };
  const position = { ...dealt, piles, stock: [], base: "A" };
  assert.ok(legalMoves(game, position).includes("f1-f2"));
  assert.equal(isSpent(game, position), true);
  assert.equal(isSpent(game, { ...position, piles: { ...piles, t1: ["2H", "8D"] } }), false);
});
