// Where a daemon keeps its files. There is one daemon per user and knowledge base.
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { ProcessIdentity } from "../../../coord/surroundings.ts";
import type { Folders } from "../../core/files/paths.ts";
import { derivedId } from "../../core/hash.ts";
import type { Build } from "../../core/package.ts";
import { type KnowledgeLocation, publicText } from "../../core/settings/knowledge-location.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";

export interface DaemonPaths {
  folder: string;
  lock: string;
  /** A DaemonNote. */
  stateFile: string;
  /** Exists from the decision to start a daemon until that one has tried the lock. */
  starting: string;
  /** Watched: a file here asks for work on a board, and one named `stop` for the daemon's end. */
  jobs: string;
  stop: string;
}

export interface DaemonNote extends Build {
  process: ProcessIdentity;
  startedAt: string;
  /** Null until it listens. */
  socket: string | null;
  /** The embedded database is opened when it is first needed. */
  store: "shut" | "opening" | "open";
  /** The library's folder, once its index is current and edits are followed. */
  follows?: string | null;
}

/** A board that asks for something. Its worktree may be gone by then, so it names the repository too. */
export interface DaemonJob {
  job: "sync" | "radar";
  board: string;
  worktree: string | null;
  commonDir: string | null;
  /** The caller's. An older daemon makes way for it. */
  build: Build;
}

const REMOTE_PREFIX = "daemon-";

export function daemonPaths({ folders }: Workspace, location: KnowledgeLocation): DaemonPaths {
  if (location.kind === "embedded") return embeddedPaths(folders);
  // Two tokens for one service may reach different projects.
  const token = location.kind === "service" ? (location.secret ?? "") : "";
  return pathsIn(join(folders.state, REMOTE_PREFIX + derivedId(8, publicText(location), token)));
}

export function allDaemonPaths(folders: Folders): DaemonPaths[] {
  const names = existsSync(folders.state) ? readdirSync(folders.state) : [];
  const remote = names.filter((name) => name.startsWith(REMOTE_PREFIX));
  return [embeddedPaths(folders), ...remote.map((name) => pathsIn(join(folders.state, name)))];
}

/** Beside its database: callers may disagree about the state folder, and two daemons would corrupt it. */
const embeddedPaths = (folders: Folders): DaemonPaths => pathsIn(join(folders.data, "daemon"));

function pathsIn(folder: string): DaemonPaths {
  const calls = join(folder, "calls");
  return {
    folder,
    lock: join(folder, "lock"),
    stateFile: join(folder, "daemon.json"),
    starting: join(folder, "starting"),
    jobs: calls,
    stop: join(calls, "stop"),
  };
}

/** For the owner alone: whoever can write there can give the daemon work. */
export function makeFolders(paths: DaemonPaths): void {
  if (!existsSync(paths.jobs)) mkdirSync(paths.jobs, { recursive: true, mode: 0o700 });
}
