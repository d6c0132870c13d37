import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { onTestFinished } from "vitest";

async function listening(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

export async function freePort() {
  const server = createServer();
  const port = await listening(server);
  await new Promise((closed) => server.close(closed));
  return port;
}

/** A port that takes connections and never answers. */
export function silentPort() {
  const server = createServer((socket) => socket.on("error", () => {}));
  onTestFinished(() => void server.close());
  return listening(server);
}

/** Self-signed, for 127.0.0.1. */
export function makeCertificate(folder) {
  const [cert, key] = [join(folder, "server.crt"), join(folder, "server.key")];
  const kind = "req -x509 -nodes -days 2 -newkey rsa:2048 -subj /CN=localhost".split(" ");
  const names = ["-addext", "subjectAltName=IP:127.0.0.1,DNS:localhost"];
  execFileSync("openssl", [...kind, ...names, "-out", cert, "-keyout", key], { stdio: "pipe" });
  chmodSync(key, 0o600);
  return { cert, key };
}
