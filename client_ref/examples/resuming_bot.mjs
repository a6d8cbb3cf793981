// One rated race in JavaScript, with no dependency, that resumes whenever the connection drops.
//
//     node resuming_bot.mjs [ws://127.0.0.1:8765/ws] [bobby]
//
// Node 20 needs `node --experimental-websocket`. Start it twice, and the two race each other.
// Against `samedeal-server --flaky` it has to resume several times in a race.

const [url = "ws://127.0.0.1:8765/ws", game = "bobby"] = process.argv.slice(2);
const FINAL_CLOSES = [4001, 4003];
const PATIENCE_MS = 10_000;
const MAX_FAILURES = 20;

// All that has to outlive a connection. The server remembers the rest.
let token;
let race;
let failures = 0;

/** Take a card home, else turn one, else stop. Redeals without limit (-1) would never end. */
function choose({ legal, redeals }) {
  const home = legal.find((move) => move.includes("-f") && !move.startsWith("f"));
  return home ?? legal.find((move) => move === "draw" || (move === "redeal" && redeals > 0));
}

function fail(reason) {
  console.error(reason);
  process.exit(1);
}

function connect() {
  const socket = new WebSocket(url);
  let dropped = false;
  let board = null; // Null when there is nothing to play.
  let lastRef = 0;
  let unanswered = null; // One request at a time, so two moves never claim one `seq`.
  let watchdog = setTimeout(reconnect, PATIENCE_MS);

  function ask(request) {
    unanswered = ++lastRef;
    socket.send(JSON.stringify({ ...request, ref: unanswered }));
    clearTimeout(watchdog);
    watchdog = setTimeout(reconnect, PATIENCE_MS);
  }

  function reconnect() {
    if (dropped) return;
    dropped = true;
    clearTimeout(watchdog);
    socket.close();
    if (++failures > MAX_FAILURES) fail(`No server answers at ${url}.`);
    // A random pause keeps all the clients of a lost node from coming back at once.
    setTimeout(connect, Math.random() * Math.min(100 * 2 ** failures, 5000));
  }

  function proceed() {
    if (unanswered !== null) return;
    if (board?.legal.length) {
      const move = choose(board);
      ask(move ? { type: "move", race, seq: board.seq + 1, move } : { type: "stop", race });
    } else {
      // A dead connection looks like a quiet one until something is asked of it.
      clearTimeout(watchdog);
      watchdog = setTimeout(() => ask({ type: "ping" }), PATIENCE_MS);
    }
  }

  let me;
  const handlers = {
    welcome(message) {
      token = message.token;
      me = message.player.id;
      if (message.race)
        race = message.race; // Its `race_start` and `board` follow.
      else if (!race) ask({ type: "queue", game });
      else if (!message.awaiting.includes(race)) ask({ type: "sync", race });
    },
    queued() {
      console.log("Waiting for another bot.");
    },
    race_start(message) {
      race = message.race;
    },
    board(message) {
      if (message.seq > 0) console.log(`Resumed after move ${message.seq}.`);
      board = message;
    },
    moved(message) {
      if (board) board = { ...board, ...message, piles: { ...board.piles, ...message.piles } };
    },
    progress(message) {
      if (message.player === me && message.outcome) board = null;
    },
    // This player is new, so any result is this race's. With a saved token, compare `race`.
    race_end(message) {
      console.log(`Race ${message.race}`);
      for (const { place, player, score, outcome } of message.standings) {
        console.log(`${place}. ${player.name}: ${score} cards, ${outcome}`);
      }
      process.exit(0);
    },
    error({ code, message }) {
      if (code === "run_over") board = null;
      else if (code === "bad_seq") ask({ type: "sync", race });
      else if (code === "unavailable") reconnect();
      else fail(message);
    },
  };

  socket.onopen = () => ask({ type: "hello", protocol: 1, name: "Node bot", bot: true, token });
  socket.onmessage = ({ data }) => {
    if (dropped) return;
    const message = JSON.parse(data);
    if (message.ref === unanswered) unanswered = null;
    if (message.type !== "error") failures = 0;
    handlers[message.type]?.(message);
    if (!dropped) proceed();
  };
  socket.onclose = ({ code, reason }) => {
    if (!dropped && FINAL_CLOSES.includes(code)) fail(reason);
    reconnect();
  };
  // Some versions of Node report a refused connection with no `close` after it.
  socket.onerror = reconnect;
}

if (typeof WebSocket === "undefined") fail("Use Node 22, or `node --experimental-websocket`.");
connect();
