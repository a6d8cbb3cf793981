// The browser's verifier against the vectors that `samedeal verify` is tested on.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

import { findFault } from "../../client_ref/samedeal_client/web/games/record.js";

const VECTORS = new URL("../../protocol/vectors/", import.meta.url);
const WORDS_OF_CHECK = {
  version: /format/,
  field: /isn't whole|format/,
  seed: /not valid Unicode/,
  commitment: /commitment/,
  runs: /no runs/,
  move: /illegal|undo|past the limit/,
  times: /times|impossible time/,
  score: /its moves score/,
  time: /its time is/,
  outcome: /can't have ended as/,
  place: /its place is/,
  order: /listed after/,
  player: /two runs/,
  solution: /^The winning line/,
};

const read = (file) => JSON.parse(readFileSync(new URL(file, VECTORS), "utf8"));

function changedRecord({ record: name, set }) {
  const record = read(`records/${name}.json`);
  for (const [pointer, value] of Object.entries(set)) {
    const keys = pointer.split("/").slice(1);
    const parent = keys.slice(0, -1).reduce((node, key) => node[key], record);
    parent[keys.at(-1) === "-" ? parent.length : keys.at(-1)] = value;
  }
  return record;
}

for (const file of readdirSync(new URL("records", VECTORS))) {
  test(`${file} verifies`, () => assert.equal(findFault(read(`records/${file}`)), null));
}

for (const change of read("harmless_changes.json")) {
  test(`a record verifies with ${change.why}`, () => {
    assert.equal(findFault(changedRecord(change)), null);
  });
}

for (const { why, fails, ...change } of read("tampered_records.json")) {
  test(`a record fails with ${why}`, () => {
    const record = changedRecord(change);
    if (fails.check === "game") return assert.throws(() => findFault(record), /doesn't know/);
    const fault = findFault(record);
    assert.match(fault, WORDS_OF_CHECK[fails.check]);
    if (fails.run) assert.ok(fault.includes(`run of ${record.runs[fails.run - 1].player.name} `));
    if (fails.move) assert.match(fault, new RegExp(`move ${fails.move}\\b`));
  });
}

test("a record fails against a commitment other than the one made before the race", () => {
  assert.match(findFault(read("records/cleared.json"), "0".repeat(64)), /commitment/);
});
