import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

/** A host reads these whatever its home is. */
const MACHINE_SETTINGS = ["/etc/claude-code", "/etc/codex", "/etc/gemini-cli", "/etc/opencode"];

/**
 * The words to put before a command so that it reaches only loopback, sees no process but its own, and
 * leaves none behind. Undefined where the system does not allow that.
 */
export function isolation() {
  const script = [
    'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up',
    ...MACHINE_SETTINGS.filter(existsSync).map((folder) => `mount -t tmpfs tmpfs ${folder}`),
    // The shell stays as process 1, because Node would not reap a daemon that has ended.
    '"$@"',
    "exit 0",
  ].join(" && ");
  const user = process.getuid?.() === 0 ? [] : ["--map-root-user"];
  const namespaces = [...user, "--net", "--pid", "--mount-proc", "--fork", "--kill-child"];
  const args = [...namespaces, "sh", "-c", script, "sh"];
  return spawnSync("unshare", [...args, "true"]).status === 0 ? ["unshare", ...args] : undefined;
}
