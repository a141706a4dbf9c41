import { once } from "node:events";
import { connect, createServer } from "node:net";
import { until } from "./program.js";

/** A loopback port that was free a moment ago, for programs that cannot choose their own. */
export async function freePort() {
  const holder = createServer().listen(0, "127.0.0.1");
  await once(holder, "listening");
  const { port } = holder.address();
  await once(holder.close(), "close");
  return port;
}

export function untilListening(port) {
  return until(async () => {
    const socket = connect(port, "127.0.0.1");
    return once(socket, "connect").then(
      () => socket.destroy(),
      () => false,
    );
  });
}
