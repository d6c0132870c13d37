// Where a daemon keeps its files. There is one daemon per user and knowledge base.
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { ProcessIdentity } from "../../../coord/runtime.ts";
import type { Folders } from "../../core/files/paths.ts";
import { derivedId } from "../../core/hash.ts";
import type { Build } from "../../core/package.ts";
import { type KnowledgeLocation, publicText } from "../../core/settings/knowledge-location.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";

export interface DaemonPaths {
  folder: string;
  lock: string;
  /** Holds the `DaemonState` as JSON. */
  stateFile: string;
  /**
   * A marker file that exists from the decision to start a daemon until that daemon has tried to take the
   * lock.
   */
  starting: string;
  /**
   * The folder that the daemon watches. Each JSON file in it is a `DaemonJob`, and the file `stop` asks it to
   * exit.
   */
  jobs: string;
  stop: string;
}

export interface DaemonState extends Build {
  process: ProcessIdentity;
  startedAt: string;
  /** Null until the daemon listens. */
  socket: string | null;
  /** The state of the knowledge base, which the daemon opens only when it is first needed. */
  store: "shut" | "opening" | "open";
  /** The library's folder, while the daemon watches it and its index is up to date. */
  follows?: string | null;
}

/** The radar looks for conflicts between a board's worktrees, and "follow" keeps it in step with its team. */
export type LastingJob = "radar" | "follow";

/**
 * A request that the daemon sync a board, or run a lasting job for it. The worktree may be deleted before the daemon gets
 * to it, so the job also names the repository's common git folder.
 */
export interface DaemonJob {
  job: "sync" | LastingJob;
  board: string;
  worktree: string | null;
  commonDir: string | null;
  /**
   * The build of the waysign that asked. A daemon of an older build exits, so that the newer one can take
   * over.
   */
  build: Build;
}

const REMOTE_PREFIX = "daemon-";

export function daemonPaths({ folders }: Workspace, location: KnowledgeLocation): DaemonPaths {
  if (location.kind === "embedded") return embeddedPaths(folders);
  // Two tokens for one service may cover different projects, so each token gets its own daemon.
  const token = location.kind === "service" ? (location.secret ?? "") : "";
  return pathsIn(join(folders.state, REMOTE_PREFIX + derivedId(8, publicText(location), token)));
}

export function allDaemonPaths(folders: Folders): DaemonPaths[] {
  const names = existsSync(folders.state) ? readdirSync(folders.state) : [];
  const remote = names.filter((name) => name.startsWith(REMOTE_PREFIX));
  return [embeddedPaths(folders), ...remote.map((name) => pathsIn(join(folders.state, name)))];
}

/**
 * These files lie beside the embedded database, and not in the state folder. Two callers may have different
 * state folders, and two daemons on one database would corrupt it.
 */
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

/** Only the owner may use the folders, because whoever can write there can give the daemon work. */
export function makeFolders(paths: DaemonPaths): void {
  if (!existsSync(paths.jobs)) mkdirSync(paths.jobs, { recursive: true, mode: 0o700 });
}
