// Organising an event.

/** @import { Session } from "../net/session.js" */
/** @import { Content } from "../ui/dom.js" */

import { chosenGame } from "../net/offered.js";
import { choice, field, form, select, textInput } from "../ui/controls.js";
import { h, setText } from "../ui/dom.js";
import { go } from "../ui/routes.js";
import { nameField, rename } from "../ui/settings.js";
import { plural } from "../ui/words.js";
import { eventPath } from "./links.js";
import { MOST_PLAYERS, OPEN_EVENT_TABLE, SCORING } from "./words.js";

const LONGEST_TITLE = 60;
const CLOCK_MINUTES = [1, 2, 3, 5, 10, 15, 20, 30, 60];
/** @type {[number | string, string][]} */
const PAUSES = [
  ["", "When I start it"],
  [10, "After 10 seconds"],
  [30, "After 30 seconds"],
  [60, "After a minute"],
  [300, "After 5 minutes"],
];

/** @type {(name: string, min: number, max: number, more: Parameters<typeof textInput>[1]) => HTMLInputElement} */
const numberInput = (name, min, max, more) =>
  textInput(name, { type: "number", min, max, ...more });

/** @type {(name: string, label: string, checked?: boolean) => HTMLElement} */
const tick = (name, label, checked) =>
  h("label", "tick", h("input", { type: "checkbox", name, checked }), label);

/** @type {(title: string, ...content: Content[]) => HTMLElement} */
const group = (title, ...content) =>
  h(
    "div",
    { class: "field", role: "group", "aria-label": title },
    h("span", { "aria-hidden": "true" }, title),
    ...content,
  );

/**
 * Show a field, or leave it out of the form and of its checks.
 * @param {HTMLInputElement | HTMLSelectElement} control
 * @param {boolean} wanted
 */
function offer(control, wanted) {
  control.disabled = !wanted;
  control.closest("label")?.toggleAttribute("hidden", !wanted);
}

/** @param {Session} session */
export function organisePage(session) {
  const chosen = { format: "rounds", start: "now", listing: "private" };
  const rounds = numberInput("rounds", 1, 20, { value: 3, required: true });
  const minutes = numberInput("minutes", 1, 720, { value: 30, required: true });
  const time = textInput("time", { type: "datetime-local", required: true });
  const pause = select("pause", PAUSES);
  const [scoring, whenNow] = [
    h("small", ""),
    h("small", "", "Players can join at once, and you start it when they are there."),
  ];

  function showChosen() {
    const arena = chosen.format === "arena";
    offer(rounds, !arena);
    offer(pause, !arena);
    offer(minutes, arena);
    offer(time, chosen.start === "later");
    whenNow.hidden = chosen.start === "later";
    setText(scoring, SCORING[chosen.format]);
  }
  /** @type {(key: keyof chosen, title: string, labels: Record<string, string>, note?: Content) => HTMLElement} */
  const either = (key, title, labels, note) =>
    group(
      title,
      choice(title, Object.entries(labels), chosen[key], (value) => {
        chosen[key] = value;
        showChosen();
      }),
      note,
    );

  /** @param {(name: string) => string} value */
  async function create(value) {
    /** @param {string} name */
    const number = (name) => Number(value(name)) || undefined;
    const games = session.games.map(({ id }) => id).filter((id) => value(`game-${id}`));
    const starts_at = value("time") ? new Date(value("time")).getTime() : undefined;
    if (!value("title").trim()) throw new Error("Give the event a name.");
    if (!games.length) throw new Error("Choose at least one game.");
    if (starts_at && starts_at < session.connection.now()) throw new Error("That time has passed.");
    await rename(session, value("name"));
    const event = await session.request({
      type: "create_event",
      name: value("title"),
      format: chosen.format,
      games: /** @type {[string]} */ (games),
      rounds: number("rounds"),
      minutes: number("minutes"),
      starts_at,
      listed: chosen.listing === "listed",
      time_limit_s: number("clock"),
      pause_s: number("pause"),
      size: number("size"),
      series: value("series").trim() || undefined,
      entrants: value("entrants"),
      open_table: !!value("open"),
    });
    go(eventPath(event), true);
  }

  /** @type {[number, string][]} */
  const clocks = CLOCK_MINUTES.map((count) => [count * 60, plural(count, "minute")]);
  const kinds = { people: "People", mixed: "People and bots", bots: "Bots" };
  const more = h(
    "div",
    "stack",
    nameField(session),
    h(
      "div",
      "inline",
      field("Each race's clock", select("clock", [["", "The usual"], ...clocks])),
      field("Next round", pause),
    ),
    h(
      "div",
      "inline",
      field("Who may play", select("entrants", Object.entries(kinds))),
      field("Start when this many join", numberInput("size", 2, MOST_PLAYERS, {})),
    ),
    field("Series", textInput("series", { maxlength: LONGEST_TITLE, autocapitalize: "sentences" })),
    h("small", "", "Your events of one series sum into a season table."),
    tick("open", OPEN_EVENT_TABLE),
  );
  const title = { required: true, maxlength: LONGEST_TITLE, autocapitalize: "sentences" };
  const games = session.games.map((game) =>
    tick(`game-${game.id}`, game.name, game === chosenGame()),
  );
  const page = form(
    "column narrow panel event-form",
    create,
    h("h1", "", "Organise an event"),
    field("Name of the event", textInput("title", title)),
    either("format", "Format", { rounds: "Rounds", arena: "Arena" }, scoring),
    field("Number of rounds", rounds),
    field("Minutes", minutes),
    group("Games, taken in turn", h("div", "event-games", games)),
    either("start", "Start", { now: "Now", later: "At a set time" }, whenNow),
    field("Date and time, in your own zone", time),
    either("listing", "Who can find it", { private: "Private", listed: "Listed" }),
    h("details", "", h("summary", "", "More"), more),
    h("button", { type: "submit", class: "button primary big" }, "Create the event"),
  );
  showChosen();
  return page;
}
