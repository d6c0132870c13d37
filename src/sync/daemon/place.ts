// Where a daemon keeps its files. There is one daemon per user and knowledge base.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { ProcessIdentity } from "../../../coord/surroundings.ts";
import { derivedId } from "../../base/hash.ts";
import type { Folders } from "../../base/paths.ts";
import { publicAddress } from "../../config/database-url.ts";
import type { Workspace } from "../../workspace/workspace.ts";

export interface DaemonPlace {
  folder: string;
  lock: string;
  /** A DaemonNote. */
  note: string;
  /** Exists from the decision to start a daemon until that one has tried the lock. */
  starting: string;
  /** Watched: a file here asks for work on a board, and one named `stop` for the daemon's end. */
  calls: string;
  stop: string;
}

export interface DaemonNote {
  process: ProcessIdentity;
  version: string;
  startedAt: string;
  /** Null until it listens. */
  socket: string | null;
  /** The embedded database is opened when it is first needed. */
  store: "shut" | "opening" | "open";
}

/** A board that asks for something. Its worktree may be gone by then, so it names the repository too. */
export interface Call {
  job: "sync" | "radar";
  board: string;
  worktree: string | null;
  commonDir: string | null;
}

export const embeddedFolder = (folders: Folders): string => join(folders.data, "database");

export function knowledgeAddress({ config, folders }: Workspace): string {
  const url = config.settings["database.url"];
  return url ? publicAddress(url) : `the embedded database in ${embeddedFolder(folders)}`;
}

export function daemonPlace({ config, folders }: Workspace): DaemonPlace {
  const url = config.settings["database.url"];
  // The embedded database's lock lies beside it: callers may disagree about the state folder, and two
  // daemons on one database would corrupt it.
  const folder = url
    ? join(folders.state, `daemon-${derivedId(8, publicAddress(url))}`)
    : join(folders.data, "daemon");
  const calls = join(folder, "calls");
  return {
    folder,
    lock: join(folder, "lock"),
    note: join(folder, "daemon.json"),
    starting: join(folder, "starting"),
    calls,
    stop: join(calls, "stop"),
  };
}

/** For the owner alone: whoever can write there can give the daemon work. */
export function makeFolders(place: DaemonPlace): void {
  mkdirSync(place.calls, { recursive: true, mode: 0o700 });
}
