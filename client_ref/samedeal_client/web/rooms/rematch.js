// A rematch: its control on the result page, and its notice on any other.

/** @import { Race } from "../net/race.js" */
/** @import { Session } from "../net/session.js" */

import { button } from "../ui/controls.js";
import { h, live } from "../ui/dom.js";
import { namesOf } from "./seats.js";

/** @type {Record<string, [one: string, several: string]>} */
const SAID = {
  wants: ["wants a rematch", "want a rematch"],
  declined: ["declined the rematch", "declined the rematch"],
  away: ["is away", "are away"],
  left: ["has left", "have left"],
};

/**
 * @param {Session} session
 * @param {string} [race]
 */
function offerOf({ rematch, player, room }, race = rematch?.race) {
  const offer = rematch?.race === race ? rematch : null;
  const answers = offer?.answers ?? [];
  const others = answers.filter((each) => each.player.id !== player?.id);
  const mine = answers.find((each) => each.player.id === player?.id)?.answer;
  /** @param {string} answer */
  const who = (answer) =>
    others.filter((each) => each.answer === answer).map((each) => each.player);
  /** @param {string} answer */
  function sentence(answer) {
    const players = who(answer);
    return players.length ? `${namesOf(players)} ${SAID[answer][players.length > 1 ? 1 : 0]}.` : "";
  }
  const offered = !!offer?.players.includes(player?.id ?? "");
  const asked = !!offer?.players.length && !offered && mine === "undecided";
  // A room can race without anyone in particular.
  const inVain = !room && who("declined").length + who("left").length > 0;
  const waitingFor = who("undecided");
  const said = [
    offered && !inVain && "Rematch offered.",
    offered && waitingFor.length > 0 && `Waiting for ${namesOf(waitingFor)}.`,
    asked && sentence("wants"),
    mine === "declined" && "You declined the rematch.",
    ...(offered || inVain ? ["declined", "away", "left"].map(sentence) : []),
  ];
  return { race, offered, asked, inVain, text: said.filter(Boolean).join(" ") };
}

/**
 * @param {Session} session
 * @param {string} race
 */
export const answerButtons = (session, race) => [
  button("Accept the rematch", () => session.request({ type: "rematch", race }), "gold"),
  button("Decline", () => session.request({ type: "decline_rematch", race })),
];

/** @param {Session} session The notice of an offer that we haven't answered. */
export function aboutRematch(session) {
  const { race, asked, text } = offerOf(session);
  return asked && !!race && { text, rematch: race };
}

/**
 * @param {Session} session
 * @param {Race} race
 * @param {AbortSignal} until
 */
export function rematchControl(session, { id: race }, until) {
  const cancel = () => session.request({ type: "cancel_rematch", race });
  // Nobody is pulled into a race that they no longer expect. In a room, one is expected.
  const withdraw = () => {
    if (offerOf(session, race).offered && !session.room) cancel().catch(() => {});
  };
  until.addEventListener("abort", withdraw);
  const status = h("p", { class: "offer-status", role: "status" });
  const control = live(
    session.changed,
    until,
    () => offerOf(session, race),
    ({ offered, asked, inVain, text }) => {
      status.textContent = text;
      if (inVain) return void withdraw();
      if (offered) return button("Cancel the rematch", cancel);
      if (asked) return answerButtons(session, race);
      return button("Rematch", () => session.request({ type: "rematch", race }), "primary");
    },
  );
  return { control, status };
}
