// The daemon's main loop. It takes the lock, then syncs boards, runs their lasting jobs, watches the library and
// serves the knowledge base until it has a reason to exit.

import { existsSync, rmSync, statSync } from "node:fs";
import { watch } from "chokidar";
import { readJsonFile, replaceFile } from "../../core/files/files.ts";
import { createLog, type Log } from "../../core/log.ts";
import { isNewerBuild, thisBuild } from "../../core/package.ts";
import { tuneFlag } from "../../core/startup/v8-flags.ts";
import { identityOf } from "../../core/system/machine.ts";
import { processTable } from "../../core/system/processes.ts";
import { STOP_SIGNALS } from "../../core/system/stop-signals.ts";
import { isoTime } from "../../core/time/duration.ts";
import { explainFault } from "../../core/workspace/faults.ts";
import { addressOf, knowledgeLocationOf } from "../../core/workspace/knowledge-location.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import type { KnowledgeConnection } from "../../knowledge/connect.ts";
import { isAskedToStop } from "../../knowledge/daemon/control.ts";
import { takeLock } from "../../knowledge/daemon/lock.ts";
import {
  type DaemonPaths,
  type DaemonState,
  daemonPaths,
  makeFolders,
} from "../../knowledge/daemon/paths.ts";
import { queueJob, startDaemon } from "../../knowledge/daemon/wake.ts";
import { Follower } from "../../work/sharing/follower.ts";
import { removeSocket, serveApi } from "./api.ts";
import { BoardSyncer } from "./board-syncer.ts";
import { IdleClock } from "./idle-clock.ts";
import { takeJobs, waitingJobs } from "./jobs.ts";
import { LastingJobs } from "./lasting-jobs.ts";
import { openLazily } from "./lazy-knowledge.ts";
import { LibraryWatcher } from "./library-watcher.ts";
import { withJobBoard } from "./open-board.ts";
import { runRadar } from "./radar.ts";

type PublishState = (change: Partial<DaemonState>) => void;
/**
 * "outdated" means that a newer build has sent a job, and "vanished" that the daemon's folder was deleted.
 */
type ExitReason = "stopped" | "idle" | "outdated" | "vanished";

/**
 * The daemon polls as well as watching, because the watcher can miss an event and does not see its own folder
 * deleted.
 */
const SLOW_POLL_MS = 1000;
/**
 * These V8 flags slow the heap's growth. By default a long sync grows it to several times its live data, for
 * little gain.
 */
const SMALL_HEAP = { "semi-space-growth-factor": 1, "heap-growing-percent": 20 };
/** The build is read at start-up, because an upgrade may replace the files under a running daemon. */
const BUILD = thisBuild();
const STARTED_AT = isoTime(performance.timeOrigin);

/** Runs the daemon until it exits. Returns false at once if another daemon holds the lock. */
export async function runDaemon(workspace: Workspace): Promise<boolean> {
  const location = knowledgeLocationOf(workspace);
  const paths = daemonPaths(workspace, location);
  // The process that starts a daemon creates this folder. If it is gone, somebody has deleted waysign's data
  // since.
  if (!existsSync(paths.folder)) return false;
  const lock = takeLock(paths.lock);
  if (!lock) {
    rmSync(paths.starting, { force: true });
    return false;
  }

  for (const [name, value] of Object.entries(SMALL_HEAP)) tuneFlag(name, value);
  const append = createLog(workspace.folders, "daemon", workspace.redact);
  // Nothing is logged once the lock file is gone, because that would recreate a folder that somebody has just
  // deleted.
  const log: Log = (message) => existsSync(paths.lock) && append(message);
  process.on("uncaughtExceptionMonitor", (error) => log(`crashed: ${error.stack}`));
  try {
    clearPredecessor(paths);
    const publishState = statePublisher(paths);
    rmSync(paths.starting, { force: true });
    const { ending: exitReason, unserved } = await serve(workspace, paths, log, publishState);
    if (exitReason === "vanished") return true;
    rmSync(paths.stateFile, { force: true });
    lock.close();
    // A caller that left a job during the shutdown saw the lock held, and so started no daemon for it.
    const hasLateJob = exitReason === "idle" && waitingJobs(paths).length > 0;
    for (const job of unserved) queueJob(paths, job);
    // After an upgrade in place, starting a daemon runs the newer build. A newer build that is installed
    // elsewhere starts its own daemon with its next job.
    const isReplaced = exitReason === "outdated" && isNewerBuild(thisBuild(), BUILD);
    if (hasLateJob || isReplaced) startDaemon(workspace, location);
    return true;
  } catch (error) {
    log(`failed: ${explainFault(error).message}`);
    throw error;
  } finally {
    lock.close();
  }
}

function clearPredecessor(paths: DaemonPaths): void {
  const abandoned = readJsonFile<DaemonState>(paths.stateFile)?.socket;
  if (abandoned) removeSocket(paths.folder, abandoned);
  rmSync(paths.stop, { force: true });
  makeFolders(paths);
}

/** Writes the state file by which callers find this daemon, and returns a function that updates it. */
function statePublisher(paths: DaemonPaths): PublishState {
  const self = processTable(process.pid) ?? { pid: process.pid, parentPid: 0, program: "", started: "" };
  const state: DaemonState = {
    process: identityOf(self),
    ...BUILD,
    startedAt: STARTED_AT,
    socket: null,
    store: "shut",
  };
  const publishState: PublishState = (change) =>
    replaceFile(paths.stateFile, JSON.stringify(Object.assign(state, change)));
  publishState({});
  return publishState;
}

async function serve(workspace: Workspace, paths: DaemonPaths, log: Log, publishState: PublishState) {
  const lockInode = statSync(paths.lock).ino;
  const hasVanished = (): boolean => statSync(paths.lock, { throwIfNoEntry: false })?.ino !== lockInode;
  const lazyKnowledge = openLazily(workspace, log, (state) => publishState({ store: state }));
  const clock = new IdleClock();
  const connect = async (): Promise<KnowledgeConnection> => ({
    knowledge: await clock.pausedFor(lazyKnowledge.open),
    address: addressOf(workspace, knowledgeLocationOf(workspace)),
  });
  const boards = new BoardSyncer(workspace.caller, connect, log);
  const radars = new LastingJobs("radar", (job, signal) => runRadar(workspace.caller, job, signal), log);
  const followers = new LastingJobs(
    "follow",
    async (job, signal) =>
      new Follower({
        ...{ boardFolder: job.board, connection: await connect(), log, signal },
        withWorkspace: (look) => withJobBoard(workspace.caller, job, look),
      }).run(),
    log,
  );
  const library = new LibraryWatcher(workspace, {
    connect,
    announce: (follows) => hasVanished() || publishState({ follows }),
    log,
  });
  const api = await serveApi(paths.folder, lazyKnowledge, {
    aroundCall: (answer) => clock.pausedFor(answer),
    onFault: (error) => log(explainFault(error).message),
  });
  publishState({ socket: api.socket });

  const exitReason = await waitForExitReason(paths, () => {
    if (hasVanished()) return "vanished";
    if (isAskedToStop(paths, STARTED_AT) || boards.isLockedOut) return "stopped";
    const jobs = takeJobs(paths);
    if (jobs.some(({ build }) => isNewerBuild(build, BUILD))) {
      // The jobs are queued again under this daemon's build. Otherwise, after a downgrade, every daemon would
      // exit on reading them.
      for (const job of jobs) queueJob(paths, { ...job, build: BUILD });
      return "outdated";
    }
    if (jobs.length > 0) clock.restart();
    boards.add(jobs.filter(({ job }) => job === "sync"));
    radars.add(jobs);
    followers.add(jobs);
    if (lazyKnowledge.isWanted()) library.checkFolder();
    const isQuiet = clock.idleMs > workspace.config.settings["daemon.idle_after"];
    return isQuiet && ![boards, radars, followers, library].some(({ isBusy }) => isBusy) ? "idle" : undefined;
  });

  const [unsynced, unfollowed] = await Promise.all([
    boards.stop(),
    followers.stop(),
    radars.stop(),
    library.stop(),
  ]);
  // Agents that wait for their person fire no hook, and would lose their claims if no successor took over.
  const unserved = exitReason === "outdated" ? [...unsynced, ...unfollowed] : unsynced;
  await api.close();
  // Closing the embedded database writes to its folder, which may by now hold another daemon's new database.
  if (exitReason !== "vanished") await lazyKnowledge.close();
  return { ending: exitReason, unserved };
}

/** Calls `findExitReason` on every change in the jobs folder and at intervals, until it returns a reason. */
async function waitForExitReason(
  paths: DaemonPaths,
  findExitReason: () => ExitReason | undefined,
): Promise<ExitReason> {
  const watcher = watch(paths.jobs, { ignoreInitial: true, depth: 0 });
  let poll: NodeJS.Timeout | undefined;
  try {
    return await new Promise<ExitReason>((resolve, reject) => {
      const check = (): void => {
        try {
          const exitReason = findExitReason();
          if (exitReason) resolve(exitReason);
        } catch (error) {
          if (existsSync(paths.jobs)) reject(error);
          else resolve("vanished");
        }
      };
      watcher.on("add", check).on("change", check).on("ready", check).on("error", check);
      poll = setInterval(check, SLOW_POLL_MS);
      for (const signal of STOP_SIGNALS) process.on(signal, () => resolve("stopped"));
      check();
    });
  } finally {
    clearInterval(poll);
    await watcher.close();
  }
}
