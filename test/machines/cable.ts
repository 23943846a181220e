import { once } from "node:events";
import { connect, createServer } from "node:net";
import { onTestFinished } from "vitest";

/** A way to a port on loopback that can be cut. `dropsAnswer` sees what was last asked on that connection. */
export async function cableTo(port, server = createServer()) {
  const sockets = new Set();
  const cable = {
    port: 0,
    isPlugged: true,
    dropsAnswer: (_asked) => false,
    cut: () => sockets.forEach((socket) => void socket.destroy()),
    unplug() {
      cable.isPlugged = false;
      cable.cut();
    },
  };
  server.on("setSecureContext" in server ? "secureConnection" : "connection", (near) => {
    if (!cable.isPlugged) return near.destroy();
    const far = connect(port, "127.0.0.1").setNoDelay();
    let asked = "";
    near.setNoDelay().on("data", (bytes) => {
      asked += bytes;
      far.write(bytes);
    });
    far.on("data", (bytes) => {
      if (cable.dropsAnswer(asked)) near.destroy();
      else near.write(bytes);
      asked = "";
    });
    for (const [socket, other] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(socket);
      socket.on("error", () => {}).on("close", () => sockets.delete(socket) && other.destroySoon());
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  cable.port = server.address().port;
  onTestFinished(() => {
    cable.unplug();
    server.close();
  });
  return cable;
}
