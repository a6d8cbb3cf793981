// A yardstick: a Colyseus room that answers Samedeal's `move` with `moved` and `progress`.
// It has no rules and stores nothing. Usage: node server.js PORT
import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";

const MOVES_A_POINT = 4;

class Race extends Room {
  maxClients = 2;

  onCreate() {
    // There is no shared state to patch, and the timer would only add to its cost.
    this.patchRate = null;
    this.onMessage("move", (client, { race, seq, move }) => {
      const run = client.userData;
      if (seq === 1) {
        run.moves = [];
      }
      if (seq !== run.moves.length + 1) {
        client.send("error", { code: "bad_seq", race, seq: run.moves.length });
        return;
      }
      run.moves.push(move);
      const score = Math.floor(seq / MOVES_A_POINT);
      const legal = ["draw", "f1-f2", "w-f1"];
      client.send("moved", { race, seq, piles: { w: ["9H"] }, stock: 50, redeals: 2, score, legal });
      if (seq % MOVES_A_POINT === 0) {
        const progress = { race, player: client.sessionId, score, outcome: null };
        this.broadcast("progress", progress, { except: client });
      }
    });
  }

  onJoin(client) {
    client.userData = { moves: [] };
  }
}

// Pings as rare as a Samedeal node's.
const transport = new WebSocketTransport({ pingInterval: 20_000 });
const server = new Server({ transport, greet: false });
server.define("race", Race);
await server.listen(Number(process.argv[2]), "127.0.0.1", 8192);
console.log("ready");
