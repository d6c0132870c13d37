import { execFileSync } from "node:child_process";
import { closeSync, openSync, readSync } from "node:fs";
import type { HostWaker } from "../event.ts";
import { HOST_TIMEOUT_MS } from "../shared/contract.ts";

/** The transcript's first row says how the session was started, before the model's long instructions. */
const HEAD_BYTES = 4096;

/** `codex queue` hands a prompt to an open session, which keeps its mode and model. */
export const codex: HostWaker = {
  isInteractive: ({ transcript }) =>
    transcript !== undefined && !/"source":\s*"exec"/.test(headOf(transcript)),
  wake(text, { session }) {
    const args = ["queue", `--thread=${session}`, `--message=${text}`];
    execFileSync("codex", args, { timeout: HOST_TIMEOUT_MS, stdio: ["ignore", "ignore", "pipe"] });
    return {};
  },
};

function headOf(path: string): string {
  const [descriptor, buffer] = [openSync(path, "r"), Buffer.alloc(HEAD_BYTES)];
  try {
    return buffer.toString("utf8", 0, readSync(descriptor, buffer));
  } finally {
    closeSync(descriptor);
  }
}
