// The browser's rules, shuffle and verifier against the published vectors.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { cardSign } from "../../client_ref/samedeal_client/web/games/cards.js";
import { movesFor } from "../../client_ref/samedeal_client/web/games/gestures.js";
import { isSpent } from "../../client_ref/samedeal_client/web/games/outlook.js";
import {
  bareTable,
  fromTable,
  isLegal,
  legalMoves,
  parseMove,
  play,
  playAll,
} from "../../client_ref/samedeal_client/web/games/position.js";
import { replay } from "../../client_ref/samedeal_client/web/games/record.js";
import { GAMES, gameById } from "../../client_ref/samedeal_client/web/games/registry.js";
import { commitment, shuffle } from "../../client_ref/samedeal_client/web/games/seed.js";
import { sha256 } from "../../client_ref/samedeal_client/web/games/sha256.js";
import { LESSONS } from "../../client_ref/samedeal_client/web/table/lessons.js";
import { openingOf } from "../../client_ref/samedeal_client/web/table/opening.js";

const vector = (name) =>
  JSON.parse(readFileSync(new URL(`../../protocol/vectors/${name}.json`, import.meta.url), "utf8"));

function asBoard(game, position) {
  const { hidden, ...rest } = position;
  const counts = Object.entries(hidden).map(([pile, cards]) => [pile, cards.length]);
  return {
    ...rest,
    ...(counts.length && { hidden: Object.fromEntries(counts) }),
    stock: position.stock.length,
    legal: legalMoves(game, position).sort(),
  };
}

const countLines = (game, position, depth) =>
  depth === 1
    ? legalMoves(game, position).length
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

  test(`${game.name}: taps and finishes are those of the Python client`, () => {
    const rows = vector("gestures").filter((row) => row.game === game.id);
    assert.ok(rows.length > 5);
    for (const { seed, after, ...expected } of rows) {
      const moves = games.find((line) => line.seed === seed).moves.split(" ");
      const dealt = replay(game, seed, moves.slice(0, after)).at(-1);
      const position = fromTable(asBoard(game, dealt));
      const found = {
        game: game.id,
        piles: {},
        cards: {},
        finish: game.finish(position).join(" "),
      };
      for (const [pile, cards] of Object.entries(position.piles)) {
        const tap = (named) => movesFor(game, position, { kind: "tap", pile, named }).join(" ");
        if (tap()) found.piles[pile] = tap();
        for (const [index, card] of [...cards.entries()].slice(-13)) {
          if (tap({ card, index })) found.cards[`${pile} ${index}`] = tap({ card, index });
        }
      }
      assert.deepEqual(found, expected, `${seed} after ${after}`);
    }
  });

  test(`${game.name}: each step of the guided minute is one tap, on the card that it names`, () => {
    let position = openingOf(game);
    for (const [words, text] of LESSONS[game.id].steps) {
      const moves = text.split(" ");
      const { source: pile = "stock", count } = parseMove(moves[0]) ?? {};
      const index = position.piles[pile]?.length - count * moves.length;
      const named = count && { index, card: position.piles[pile][index] };
      assert.deepEqual(movesFor(game, position, { kind: "tap", pile, named }), moves, words);
      if (named) assert.ok(words.includes(cardSign(named.card)), words);
      position = playAll(game, position, moves);
    }
  });

  test(`${game.name}: nothing helps where the vectors say so`, () => {
    const rows = vector("outlook").filter((row) => row.game === game.id);
    assert.ok(rows.length);
    for (const { seed, moves, spent } of rows) {
      const line = moves.split(" ");
      const seen = replay(game, seed, line).map((position, made) => ({
        ...fromTable(asBoard(game, position)),
        ...(line.slice(0, made).includes("redeal") && { stock: position.stock }),
      }));
      const verdicts = seen.slice(-spent.length).map((each) => (isSpent(game, each) ? "y" : "n"));
      assert.equal(verdicts.join(""), spent, seed);
    }
  });

  test(`${game.name}: a tap makes only legal moves, and a winning line is never spent`, () => {
    for (const position of replay(game, games[0].seed, games[0].moves.split(" "))) {
      assert.equal(isSpent(game, position), false);
      for (const [pile, cards] of Object.entries(position.piles)) {
        for (const named of [undefined, ...cards.map((card, index) => ({ card, index }))]) {
          movesFor(game, position, { kind: "tap", pile, named }).reduce((before, move) => {
            assert.equal(isLegal(game, before, move), true, move);
            return play(game, before, move);
          }, position);
        }
      }
    }
  });
}

test("a slide in Bobby goes to the named card, whatever the waste shows", () => {
  for (const top of ["3D", "JD"]) {
    const piles = { w: [top], f1: ["4C", "5C", "6C", "7C"], f2: ["8H"] };
    const position = { piles, hidden: {}, stock: [], redeals: 0, base: null, score: 5 };
    const tap = (named) => movesFor(GAMES[0], position, { kind: "tap", pile: "f1", named });
    assert.deepEqual(tap({ card: "6C", index: 2 }), Array(2).fill("f1-f2"));
    assert.deepEqual(tap({ card: "4C", index: 0 }), Array(4).fill("f1-f2"));
    assert.deepEqual(tap({ card: "9C", index: 2 }), []);
    assert.deepEqual(tap(undefined), []);
  }
});

/** A position of a game's, with only these cards on the table. */
function tableOf(id, piles, rest = {}) {
  const game = gameById(id);
  const bare = bareTable(game);
  const hidden = Object.fromEntries(Object.keys(bare.piles).map((pile) => [pile, []]));
  return [game, { ...bare, stock: [], hidden, piles: { ...bare.piles, ...piles }, ...rest }];
}

test("a drag takes the run that fits its target, and any foundation stands for the card's own", () => {
  const piles = { t1: ["9S", "8H", "7C"], t2: ["9C"], t3: ["AH"], t4: ["2S", "AD"] };
  const [game, position] = tableOf("klondike", piles);
  const drag = (pile, index, target) => {
    const named = { index, card: piles[pile][index] };
    return movesFor(game, position, { kind: "carry", pile, target, named });
  };
  for (const index of [0, 1, 2]) assert.deepEqual(drag("t1", index, "t2"), ["t1-t2:2"]);
  assert.deepEqual(drag("t1", 0, "t5"), []);
  assert.deepEqual(drag("t3", 0, "f1"), ["t3-f3"]);
  assert.deepEqual(drag("t4", 0, "f2"), []);
});

test("Klondike is spent only if no card that the stock can bring up plays", () => {
  const [piles, stock] = [{ t1: ["9S"] }, ["4C", "8H", "5D"]];
  assert.equal(isSpent(...tableOf("klondike", piles, { stock })), false);
  assert.equal(isSpent(...tableOf("klondike_3", piles, { stock })), true);
  assert.equal(isSpent(...tableOf("klondike_3", piles, { stock: ["??", "??", "??"] })), false);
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
