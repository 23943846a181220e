// Holds a network namespace open, and passes its one port to the model's Unix socket, which is outside it.
import { connect, createServer } from "node:net";
import { pipeline } from "node:stream";

const [port, socket] = process.argv.slice(2);

createServer((client) => pipeline(client, connect(socket), client, () => {})).listen(Number(port), "127.0.0.1", () =>
  console.log("listening"),
);

// Stdin closes when the test process dies.
process.stdin.on("end", () => process.exit()).resume();
