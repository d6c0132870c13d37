// Gives the daemon a job and starts it if necessary, without waiting for it. Hooks run this, so it must stay
// fast.

import { spawn } from "node:child_process";
import { closeSync, openSync, rmSync, statSync, writeSync } from "node:fs";
import { join, parse } from "node:path";
import { isSharing } from "../../../coord/membership.ts";
import { errorCode, readJsonFile, replaceFile } from "../../core/files/files.ts";
import type { Env } from "../../core/files/paths.ts";
import { withoutGitLocation } from "../../core/git/git.ts";
import { hasLinkedWorktrees } from "../../core/git/repository.ts";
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
import { isSyncDue, syncState } from "../sync-state.ts";
import { isLocked } from "./lock.ts";
import { type DaemonJob, type DaemonPaths, daemonPaths, makeFolders } from "./paths.ts";
import { isJobRunning } from "./running-jobs.ts";

/**
 * Codex and Claude Code set these in their sandboxes. A daemon started there would inherit the sandbox's
 * limits.
 */
const SANDBOX_VARIABLES = ["CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "SANDBOX_RUNTIME"];
/**
 * The daemon serves every caller, so it does not inherit the variables that belong to the one that started
 * it.
 */
const CALLER_VARIABLES = [
  "WAYSIGN_AGENT",
  "WAYSIGN_BOARD",
  "WAYSIGN_SHARED_TASKS",
  "NODE_OPTIONS",
  ...Object.values(DEFAULT_SECRET_VARIABLES).flat(),
];
const TEAM_ADDRESS = /^\w+:\/\//;
/** A daemon that has not tried to take the lock within this time has failed to start. */
const STARTING_MS_MAX = 15_000;

export function isSandboxed(env: Env): boolean {
  return SANDBOX_VARIABLES.some((name) => env[name]);
}

/** Asks the daemon to sync this board, if it needs a sync. */
export function wakeDaemon(workspace: Workspace): void {
  requestJobIf(workspace, "sync", () => isSyncDue(workspace.board));
}

/**
 * Called when an agent is working. If the repository has several worktrees, it asks the daemon to watch them
 * for conflicts.
 */
export function wakeRadar(workspace: Workspace): void {
  const { repository } = workspace;
  if (isJobRunning(workspace.boardFolder, "radar")) return;
  requestJobIf(workspace, "radar", () => repository !== undefined && hasLinkedWorktrees(repository));
}

/** Called when an agent is working. If the project has a team, it asks the daemon to follow the team's changes. */
export function wakeFollower(workspace: Workspace): void {
  requestJobIf(workspace, "follow", () => {
    const { board, boardFolder } = workspace;
    // The board's own record is asked first, because finding the location in the settings can take longer.
    const hasTeam = TEAM_ADDRESS.test(syncState.read(board)?.address ?? "") || isSharing(board);
    return (
      hasTeam && !isJobRunning(boardFolder, "follow") && knowledgeLocationOf(workspace).kind !== "embedded"
    );
  });
}

/** This never throws, because the caller's events are safe on the board whether or not the daemon runs. */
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
    // The next command or hook tries again, and `waysign status` shows the events that are waiting.
  }
}

export function queueJob(paths: DaemonPaths, job: DaemonJob): void {
  replaceFile(join(paths.jobs, `${job.job}-${derivedId(16, job.board)}.json`), JSON.stringify(job));
}

/**
 * Starts a daemon, unless one is running or starting, or this is a sandbox. Returns whether it started one.
 */
export function startDaemon(workspace: Workspace, location: KnowledgeLocation): boolean {
  const paths = daemonPaths(workspace, location);
  if (isSandboxed(workspace.caller.env) || isLocked(paths.lock) || isStarting(paths)) return false;
  makeFolders(paths);
  const marker = claimStart(paths);
  if (marker === undefined) return false;
  try {
    const daemon = spawn(process.execPath, [CLI_PATH, "daemon", "run"], {
      // The daemon runs in the root folder, because it would keep the caller's folder busy for as long as it
      // lives.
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

/** Whether a daemon is starting. It also deletes the marker file of a start that has failed. */
export function isStarting({ starting }: DaemonPaths): boolean {
  const marker = statSync(starting, { throwIfNoEntry: false });
  if (!marker) return false;
  const pid = readJsonFile<{ pid?: number }>(starting)?.pid;
  if (Math.abs(Date.now() - marker.mtimeMs) < STARTING_MS_MAX && (pid === undefined || pidExists(pid)))
    return true;
  rmSync(starting, { force: true });
  return false;
}

/**
 * Creates the marker file and returns its descriptor, or undefined if it exists. So of many simultaneous
 * hooks only one spawns a process. This only saves work: it is the lock that keeps out a second daemon.
 */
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
    // The caller's value may be relative to its own folder, so the daemon gets the resolved path.
    ...(env.WAYSIGN_HOME && { WAYSIGN_HOME: folders.data }),
    [DAEMON_LOCATION_VARIABLE]: locationText(location),
    ...(location.kind !== "embedded" && { [secretVariable(location)]: location.secret }),
  };
}
