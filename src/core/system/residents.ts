// The files by which hooks and `doctor` know which sessions have an MCP server that answers their tool hooks.
import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { ProcessIdentity } from "../../../coord/runtime.ts";
import { readJsonFile, replaceFile } from "../files/files.ts";
import type { Folders } from "../files/paths.ts";
import { DAY } from "../time/duration.ts";
import { hasDied, isRunning, ownIdentity, thisScope } from "./machine.ts";

export interface ServerRecord {
  host: ProcessIdentity;
  server: ProcessIdentity;
  /** Rises with each `PING`, which shows that the server's event loop turns. */
  pings: number;
  /** It is older than the install, and has the program answer each hook. */
  isOutdated: boolean;
}

export type ServerState = "answers" | "outdated" | "hung" | "absent";

const PING = "SIGUSR2";
const POLL_MS = 2;
/** A host in another container cannot be seen to end, so its record expires. Each prompt renews it. */
const UNSERVED_KEPT_MS = DAY;

type Kind = "server" | "unserved";

const folderOf = ({ data }: Folders): string => join(data, "residents");
const fileOf = (folders: Folders, kind: Kind, { pid, started }: ProcessIdentity): string =>
  join(folderOf(folders), `${kind}-${pid}-${started.replace(/\W/g, "")}.json`);

/** Nothing is written once `uninstall` has removed the data folder. */
function save(folders: Folders, kind: Kind, record: { host: ProcessIdentity }): void {
  if (!existsSync(folders.data)) return;
  mkdirSync(folderOf(folders), { recursive: true, mode: 0o700 });
  replaceFile(fileOf(folders, kind, record.host), JSON.stringify(record));
}

function recordsOf<Record>(folders: Folders, kind: Kind): Record[] {
  const names = existsSync(folderOf(folders)) ? readdirSync(folderOf(folders)) : [];
  const own = names.filter((name) => name.startsWith(kind) && name.endsWith(".json"));
  return own.flatMap((name) => readJsonFile<Record>(join(folderOf(folders), name)) ?? []);
}

/** Announces this process as the server of `host`, and answers pings from then on. */
export function registerServer(folders: Folders, host: ProcessIdentity, isOutdated: () => boolean): void {
  const server = ownIdentity();
  let pings = 0;
  function announce(): void {
    try {
      const record: ServerRecord = { host, server, pings: pings++, isOutdated: isOutdated() };
      save(folders, "server", record);
    } catch {
      // The session then counts as unserved, and its hooks run the program.
    }
  }
  process.on(PING, announce);
  announce();
}

/** The servers of the hosts that are running. */
export function registeredServers(folders: Folders): ServerRecord[] {
  return recordsOf<ServerRecord>(folders, "server").filter(
    ({ host }) => host.scope === thisScope() && isRunning(host),
  );
}

export async function serverState(
  folders: Folders,
  host: ProcessIdentity,
  { startMs = 0, answerMs }: { startMs?: number; answerMs: number },
): Promise<ServerState> {
  const read = (): ServerRecord | undefined => readJsonFile(fileOf(folders, "server", host));
  const before = await within(startMs, read);
  // The signal would end any other process that has the pid by now.
  if (before?.server.scope !== thisScope() || !isRunning(before.server)) return "absent";
  process.kill(before.server.pid, PING);
  const after = await within(answerMs, () => [read()].find((now) => now?.pings !== before.pings));
  if (!after) return "hung";
  return after.isOutdated ? "outdated" : "answers";
}

async function within<Found>(limitMs: number, look: () => Found | undefined): Promise<Found | undefined> {
  for (const endMs = Date.now() + limitMs; ; await sleep(POLL_MS)) {
    const found = look();
    if (found || Date.now() >= endMs) return found;
  }
}

export interface UnservedHost {
  host: ProcessIdentity;
  state: "hung" | "absent";
}

/** The hosts that have lacked a server. One that has ended stays listed until `sweepResidents`. */
export const unservedHosts = (folders: Folders): UnservedHost[] => recordsOf(folders, "unserved");

export const markUnserved = (folders: Folders, record: UnservedHost): void =>
  save(folders, "unserved", record);

/** Takes `served` off the list of unserved hosts, and deletes the records of all hosts that have ended. */
export function sweepResidents(folders: Folders, served: ProcessIdentity): void {
  rmSync(fileOf(folders, "unserved", served), { force: true });
  for (const kind of ["server", "unserved"] as const)
    for (const { host } of recordsOf<{ host: ProcessIdentity }>(folders, kind)) {
      const file = fileOf(folders, kind, host);
      const ageMs = Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0);
      if (host.scope === thisScope() ? hasDied(host) : ageMs > UNSERVED_KEPT_MS)
        rmSync(file, { force: true });
    }
}
