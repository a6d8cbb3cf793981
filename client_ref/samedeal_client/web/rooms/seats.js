// Who is in a room, and how its races have gone.

/** @import { Player, Room, WatchingRoom } from "#protocol" */

import { gameById } from "../games/registry.js";
import { iconButton, link, table } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { playerLabel, playerName } from "../ui/players.js";
import { path } from "../ui/routes.js";
import { capital, plural, raceTime, scoreName } from "../ui/words.js";

/** @param {Room | WatchingRoom} room Its members but for a host who doesn't play. */
export const seated = ({ players, host_plays }) => players.slice(host_plays ? 0 : 1);

/** @param {Player[]} players Each name is kept apart from the others, whatever its direction. */
export const namesOf = (players) =>
  new Intl.ListFormat("en-GB").format(
    players.length > 4
      ? [...players.slice(0, 3).map(playerLabel), plural(players.length - 3, "other")]
      : players.map(playerLabel),
  );

/**
 * They can fill a phone's screen, so they go below a page's controls.
 * @param {Room | WatchingRoom} room
 * @param {string} [me]
 * @param {(player: Player) => void} [remove] For the host.
 */
export function roomSeats(room, me, remove) {
  const free = room.seats - seated(room).length;
  /** @type {(player: Player, index: number) => HTMLElement} */
  const seat = (player, index) => {
    const [status, wins] = [room.status[player.id] ?? "here", room.tally[player.id]?.wins];
    const notes = [
      !index && (room.host_plays ? "Host" : "Host, not playing"),
      wins !== undefined && plural(wins, "win"),
    ];
    return h(
      "li",
      { "data-status": status },
      h(
        "span",
        "member",
        playerName(player, { me }),
        h("small", "", notes.filter(Boolean).join(" · ")),
      ),
      h("span", "status", capital(status)),
      remove &&
        index > 0 &&
        iconButton("close", `Remove ${playerLabel(player)}`, () => remove(player)),
    );
  };
  return h(
    "ul",
    { class: "seats", "aria-label": "Seats" },
    room.players.map(seat),
    free > 0 && h("li", "free", `${plural(free, "seat")} free`),
  );
}

/**
 * @param {NonNullable<Room["last"]>} last
 * @param {string} [me]
 */
export function lastRace({ race, game, standings }, me) {
  const rows = standings.map(({ place, player, score, time_ms }) => ({
    own: player.id === me,
    cells: [place, playerName(player), h("b", "", score), raceTime(time_ms)],
  }));
  return h(
    "section",
    "panel",
    h("div", "spread", h("h2", "", "Last race"), link(path("replay", race), "Replay")),
    table("Last race", ["#Place", "Player", `#${scoreName(gameById(game))}`, "#Time"], rows),
  );
}
