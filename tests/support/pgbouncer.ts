import { spawn } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { runSql } from "./engines.ts";
import { serverFolder } from "./postgres-server.ts";
import { optionalProgram } from "./programs.ts";
import { SOON } from "./sandbox.ts";
import { UNPRIVILEGED } from "./user.ts";

export const PGBOUNCER = optionalProgram("pgbouncer");

/** Puts a pooler in transaction mode in front of a database on a socket, and returns the pooler's address. */
export async function startPgBouncer(databaseUrl) {
  const { username, hostname, port, pathname } = new URL(databaseUrl);
  const [folder, database] = [serverFolder(), pathname.slice(1)];
  const settings = `[databases]
${database} = host=${decodeURIComponent(hostname)} port=${port} user=${username}
[pgbouncer]
pool_mode = transaction
default_pool_size = 4
auth_type = any
listen_port = 6432
unix_socket_dir = ${folder}
`;
  writeFileSync(join(folder, "pgbouncer.ini"), settings);
  const pooler = spawn(PGBOUNCER, ["pgbouncer.ini"], {
    ...UNPRIVILEGED,
    cwd: folder,
    env: {},
    stdio: "ignore",
  });
  onTestFinished(() => {
    pooler.kill("SIGKILL");
    rmSync(folder, { recursive: true });
  });
  const url = `postgres://${username}@${encodeURIComponent(folder)}:6432/${database}`;
  await expect.poll(() => runSql(url, "SELECT 1 AS up"), SOON).toEqual([{ up: 1 }]);
  return url;
}
