// A throwaway PostgreSQL server that listens only on a socket in its own folder.
import { execFileSync } from "node:child_process";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { UNPRIVILEGED } from "./user.ts";

function versionedFolders(parent, pattern) {
  const names = existsSync(parent) ? readdirSync(parent).filter((name) => pattern.test(name)) : [];
  return names
    .sort()
    .reverse()
    .map((name) => join(parent, name, "bin"));
}

/** Debian and Homebrew keep the server's programs off PATH. */
export function findPostgres() {
  return [
    ...(process.env.PATH ?? "").split(delimiter),
    ...versionedFolders("/usr/lib/postgresql", /^\d+$/),
    ...["/opt/homebrew/opt", "/usr/local/opt"].flatMap((parent) => versionedFolders(parent, /^postgresql/)),
  ].find((folder) => existsSync(join(folder, "initdb")) && existsSync(join(folder, "pg_ctl")));
}

export function startPostgres(bin) {
  // Not the user's temporary folder, which on macOS is too long for a socket and closed to other users.
  const folder = mkdtempSync("/tmp/waysign-pg-");
  // PostgreSQL refuses to run as root.
  const user = UNPRIVILEGED;
  if (user) chownSync(folder, user.uid, user.gid);
  const call = (program, ...args) =>
    execFileSync(join(bin, program), ["-D", join(folder, "data"), ...args], {
      ...user,
      cwd: folder,
      env: { PATH: process.env.PATH, LC_ALL: "C" },
      stdio: "pipe",
    });
  const options = `-k ${folder} -c listen_addresses= -c fsync=off`;

  call("initdb", "--username=admin", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync");
  call("pg_ctl", "--wait", "--log", join(folder, "log"), "-o", options, "start");
  return {
    address: `postgres://admin@${encodeURIComponent(folder)}`,
    stop() {
      call("pg_ctl", "--wait", "--mode=immediate", "stop");
      rmSync(folder, { recursive: true });
    },
  };
}
