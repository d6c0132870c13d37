// Gets the daemon going without waiting for it. This is on the hook's path.
import { spawn } from "node:child_process";
import { closeSync, existsSync, openSync, rmSync, statSync, writeSync } from "node:fs";
import { join, parse } from "node:path";
import { errorCode, readJsonFile, replaceFile } from "../../core/files/files.ts";
import type { Env } from "../../core/files/paths.ts";
import { withoutGitLocation } from "../../core/git/git.ts";
import { derivedId } from "../../core/hash.ts";
import { CLI_PATH, thisBuild } from "../../core/package.ts";
import {
  type KnowledgeLocation,
  locationText,
  secretVariable,
} from "../../core/settings/knowledge-location.ts";
import { pidExists } from "../../core/system/machine.ts";
import {
  DAEMON_LOCATION_VARIABLE,
  DEFAULT_SECRET_VARIABLES,
  knowledgeLocationOf,
} from "../../core/workspace/knowledge-location.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { isSyncDue } from "../sync-state.ts";
import { isLocked } from "./lock.ts";
import { type DaemonJob, type DaemonPaths, daemonPaths, makeFolders } from "./paths.ts";
import { isRadarRunning } from "./radar-note.ts";

/** Set by Codex and by Claude Code in their sandboxes. A daemon started there would keep their limits. */
const SANDBOX_VARIABLES = ["CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "SANDBOX_RUNTIME"];
/** These belong to one caller, and the daemon serves all. */
const CALLER_VARIABLES = [
  "WAYSIGN_AGENT",
  "WAYSIGN_BOARD",
  "NODE_OPTIONS",
  ...Object.values(DEFAULT_SECRET_VARIABLES).flat(),
];
/** A start that has not reached the lock by then has failed. */
const STARTING_MS_MAX = 15_000;

export function isSandboxed(env: Env): boolean {
  return SANDBOX_VARIABLES.some((name) => env[name]);
}

/** Asks for this board's sync, if it needs one. */
export function wakeDaemon(workspace: Workspace): void {
  requestJobIf(workspace, "sync", () => isSyncDue(workspace.board));
}

/** An agent is at work. Where there are several worktrees, the daemon should look for conflicts. */
export function wakeRadar(workspace: Workspace): void {
  const { repository } = workspace;
  if (isRadarRunning(workspace.boardFolder)) return;
  requestJobIf(
    workspace,
    "radar",
    () => repository !== undefined && existsSync(join(repository.commonDir, "worktrees")),
  );
}

/** Never throws: what is on the board is safe there. */
function requestJobIf(workspace: Workspace, job: DaemonJob["job"], isDue: () => boolean): void {
  try {
    if (workspace.caller.hasNoDaemon || !isDue()) return;
    const { worktree = null, commonDir = null } = workspace.repository ?? {};
    const location = knowledgeLocationOf(workspace);
    const paths = daemonPaths(workspace, location);
    makeFolders(paths);
    queueJob(paths, { job, board: workspace.boardFolder, worktree, commonDir, build: thisBuild() });
    startDaemon(workspace, location);
  } catch {
    // The next call tries again, and `status` shows the events that wait.
  }
}

export function queueJob(paths: DaemonPaths, job: DaemonJob): void {
  replaceFile(join(paths.jobs, `${job.job}-${derivedId(16, job.board)}.json`), JSON.stringify(job));
}

/** Starts one unless it runs or is on its way. Returns whether this call started it. */
export function startDaemon(workspace: Workspace, location: KnowledgeLocation): boolean {
  const paths = daemonPaths(workspace, location);
  if (isSandboxed(workspace.caller.env) || isLocked(paths.lock) || isStarting(paths)) return false;
  makeFolders(paths);
  const marker = claimStart(paths);
  if (marker === undefined) return false;
  try {
    const daemon = spawn(process.execPath, [CLI_PATH, "daemon", "run"], {
      // Not the caller's folder, which would then be busy for as long as the daemon lives.
      cwd: parse(paths.folder).root,
      env: daemonEnv(workspace, location),
      detached: true,
      stdio: "ignore",
      windowsHide: true,
    });
    daemon.on("error", () => {}).unref();
    writeSync(marker, JSON.stringify({ pid: daemon.pid }));
    return true;
  } finally {
    closeSync(marker);
  }
}

/** Also clears the mark of a start that died. */
export function isStarting({ starting }: DaemonPaths): boolean {
  const marker = statSync(starting, { throwIfNoEntry: false });
  if (!marker) return false;
  const pid = readJsonFile<{ pid?: number }>(starting)?.pid;
  if (Math.abs(Date.now() - marker.mtimeMs) < STARTING_MS_MAX && (pid === undefined || pidExists(pid)))
    return true;
  rmSync(starting, { force: true });
  return false;
}

/** Of a hundred hooks at once only one starts a process. The lock, not this, keeps out a second daemon. */
function claimStart({ starting }: DaemonPaths): number | undefined {
  try {
    return openSync(starting, "wx", 0o600);
  } catch (error) {
    if (errorCode(error) === "EEXIST") return undefined;
    throw error;
  }
}

function daemonEnv({ caller: { env }, folders }: Workspace, location: KnowledgeLocation): Env {
  const shared = Object.entries(withoutGitLocation(env)).filter(([name]) => !CALLER_VARIABLES.includes(name));
  return {
    ...Object.fromEntries(shared),
    // The variable may be relative to the caller's folder.
    ...(env.WAYSIGN_HOME && { WAYSIGN_HOME: folders.data }),
    [DAEMON_LOCATION_VARIABLE]: locationText(location),
    ...(location.kind !== "embedded" && { [secretVariable(location)]: location.secret }),
  };
}
