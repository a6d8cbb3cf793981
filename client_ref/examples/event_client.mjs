// Plays a Samedeal event of Klondike, then prints its own standing as one line of JSON.
// The event must admit bots. Node 20 needs --experimental-websocket.
//
//     node event_client.mjs http://127.0.0.1:8765 CODE

const [server, code] = process.argv.slice(2);
if (!code) fail("Usage: event_client.mjs SERVER_URL EVENT_CODE");

let socket, token, me, eventId;
let run = null; // The race being played: its id, and what we know of its board.
let finished = false;
let failures = 0;

function fail(message) {
  console.error(message);
  process.exit(1);
}

const send = (type, fields) => socket.send(JSON.stringify({ type, ...fields }));

// The best of the legal moves, or undefined when nothing helps.
function choose({ legal, piles, hidden, stock, idle }) {
  const worth = (move) => {
    // Turn cards only until the whole stock has gone by with nothing played.
    if (move === "draw" || move === "redeal") return idle <= stock + piles.w.length ? 1 : 0;
    const [from, to, count = 1] = move.split(/[-:]/);
    if (from[0] === "f") return 0; // Never take a card back.
    const whole = Number(count) === piles[from].length;
    if (whole && hidden[from]) return 10 + hidden[from]; // Turns up a card.
    if (to[0] === "f") return 5;
    if (from === "w") return 3;
    return whole && piles[to].length ? 2 : 0; // Empties a pile for a King.
  };
  return legal.filter(worth).sort((a, b) => worth(b) - worth(a))[0];
}

// Take in a `board` or a `moved`, and answer it with one move or a stop.
function play({ piles, hidden, legal, stock, seq }) {
  Object.assign(run.piles, piles);
  Object.assign(run.hidden, hidden);
  if (!legal.length) return; // The server ends such a run by itself.
  const move = choose({ ...run, legal, stock });
  if (!move) return send("stop", { race: run.race });
  run.idle = move.includes("-") ? 0 : run.idle + 1;
  send("move", { race: run.race, seq: seq + 1, move });
}

// Read the final standings over HTTP, and print our own line.
async function report() {
  finished = true;
  socket.close(1000);
  const response = await fetch(new URL(`/api/events/${eventId}`, server));
  const event = await response.json();
  if (!response.ok) fail(event.message);
  const own = event.standings.find((line) => line.player.id === me);
  console.log(JSON.stringify(own ?? fail("We are not in the standings.")));
}

function receive(message) {
  const { type } = message;
  if (type === "welcome") {
    [token, me, failures] = [message.token, message.player.id, 0];
    // After a reconnect, an unfinished run follows by itself, but the event may have ended.
    if (eventId) send("get_event", { event: eventId });
    else send("join_event", { code, ref: "join" });
  } else if (type === "event") {
    if (message.ref === "join") eventId = message.event;
    if (message.event === eventId && message.state === "finished") report();
  } else if (type === "race_start") {
    run = { race: message.race, piles: {}, hidden: {}, idle: 0 };
  } else if (type === "board" || type === "moved") {
    if (message.race === run?.race) play(message);
  } else if (type === "error") {
    if (message.code === "unavailable")
      socket.close(); // Reconnecting gives a fresh board.
    else if (message.code === "bad_seq") send("sync", { race: run.race });
    else if (message.code !== "run_over") fail(message.message);
  }
}

// Connect, and come back as the same player whenever the connection drops.
function connect() {
  socket = new WebSocket(new URL("/ws", server.replace(/^http/, "ws")));
  socket.onopen = () => send("hello", { protocol: 1, bot: true, token });
  socket.onmessage = ({ data }) => finished || receive(JSON.parse(data));
  socket.onclose = ({ code }) => {
    if (finished) return;
    if (code === 4001 || code === 4003 || ++failures > 8) fail(`Disconnected (${code}).`);
    setTimeout(connect, Math.random() * Math.min(4000, 250 * 2 ** failures));
  };
}

connect();
