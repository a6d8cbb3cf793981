// The fields of a record that its verification relies on, and their types.

/** @typedef {(value: any) => boolean} Type */

/** @type {Type} */
const text = (value) => typeof value === "string";
/** @type {Type} */
const truth = (value) => typeof value === "boolean";
/** @type {Type} */
const whole = Number.isInteger;
/** @type {(type: Type) => Type} */
const listOf = (type) => (value) => Array.isArray(value) && value.every(type);
/** @type {(type: Type) => Type} */
const optional = (type) => (value) => value === undefined || value === null || type(value);

/** @type {Record<string, Type>} */
const RECORD = {
  race: text,
  game: text,
  mode: text,
  seed: text,
  commitment: text,
  solution: (value) => value === null || listOf(text)(value),
  runs: Array.isArray,
  chosen_seed: optional(truth),
  time_limit_ms: optional(whole),
};
/** @type {Record<string, Type>} */
const RUN = {
  place: whole,
  score: whole,
  time_ms: whole,
  outcome: text,
  moves: listOf(text),
  times_ms: listOf(whole),
};
/** @type {Record<string, Type>} */
const PLAYER = { id: text, name: text, bot: truth, ghost: optional(text) };

/**
 * @param {Record<string, Type>} types
 * @param {any} holder
 */
const badField = (types, holder) => Object.keys(types).find((name) => !types[name](holder?.[name]));

/**
 * The name of the first field that is missing or of the wrong type, if there is one.
 * @param {{runs: {player: unknown}[]}} record
 */
export const findBadField = (record) =>
  badField(RECORD, record) ??
  record.runs.map((run) => badField(RUN, run) ?? badField(PLAYER, run.player)).find(Boolean);
