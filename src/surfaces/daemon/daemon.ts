// The daemon's life: take the lock, then serve until there is a reason to end.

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
import type { Connection } from "../../knowledge/connect.ts";
import { isAskedToStop } from "../../knowledge/daemon/control.ts";
import { takeLock } from "../../knowledge/daemon/lock.ts";
import { type DaemonNote, type DaemonPaths, daemonPaths, makeFolders } from "../../knowledge/daemon/paths.ts";
import { leaveCall, startDaemon } from "../../knowledge/daemon/wake.ts";
import { removeSocket, serveApi } from "./api.ts";
import { BoardSyncer } from "./board-syncer.ts";
import { IdleClock } from "./idle-clock.ts";
import { takeCalls, waitingCalls } from "./jobs.ts";
import { lazyStore } from "./lazy-knowledge.ts";
import { LibraryFollower } from "./library-watcher.ts";
import { Radars } from "./radars.ts";

type Announce = (news: Partial<DaemonNote>) => void;
type Ending = "stopped" | "idle" | "outdated" | "vanished";

/** Behind the watcher, which can miss an event and cannot see its own folder go. */
const SLOW_POLL_MS = 1000;
/** By default a long sync grows V8's heap to several times what is alive in it, for little gain. */
const SMALL_HEAP = { "semi-space-growth-factor": 1, "heap-growing-percent": 20 };
/** Read at once, since an upgrade may replace the files under a running daemon. */
const BUILD = thisBuild();
const STARTED_AT = isoTime(performance.timeOrigin);

/** Returns false at once when another daemon holds the lock. */
export async function runDaemon(workspace: Workspace): Promise<boolean> {
  const base = knowledgeLocationOf(workspace);
  const place = daemonPaths(workspace, base);
  // Whoever starts it makes the folder. If that is gone again, so is the reason to run.
  if (!existsSync(place.folder)) return false;
  const lock = takeLock(place.lock);
  if (!lock) {
    rmSync(place.starting, { force: true });
    return false;
  }

  for (const [name, value] of Object.entries(SMALL_HEAP)) tuneFlag(name, value);
  const append = createLog(workspace.folders, "daemon", workspace.redact);
  // Writing the log would bring back a folder that somebody has just deleted.
  const log: Log = (message) => existsSync(place.lock) && append(message);
  process.on("uncaughtExceptionMonitor", (error) => log(`crashed: ${error.stack}`));
  try {
    clearPredecessor(place);
    const announce = announcer(place);
    rmSync(place.starting, { force: true });
    const { ending, unserved } = await serve(workspace, place, log, announce);
    if (ending === "vanished") return true;
    rmSync(place.note, { force: true });
    lock.close();
    // A caller that came during the shutdown saw the lock held, and started nobody.
    const hasLateCall = ending === "idle" && waitingCalls(place).length > 0;
    for (const call of unserved) leaveCall(place, call);
    // After an upgrade in place, that starts the newer one. Another install starts its own at its next call.
    const isReplaced = ending === "outdated" && isNewerBuild(thisBuild(), BUILD);
    if (hasLateCall || isReplaced) startDaemon(workspace, base);
    return true;
  } catch (error) {
    log(`failed: ${explainFault(error).message}`);
    throw error;
  } finally {
    lock.close();
  }
}

function clearPredecessor(place: DaemonPaths): void {
  const abandoned = readJsonFile<DaemonNote>(place.note)?.socket;
  if (abandoned) removeSocket(place.folder, abandoned);
  rmSync(place.stop, { force: true });
  makeFolders(place);
}

/** Writes the note by which callers find this daemon, and returns the means to change it. */
function announcer(place: DaemonPaths): Announce {
  const self = processTable(process.pid) ?? { pid: process.pid, parentPid: 0, program: "", started: "" };
  const note: DaemonNote = {
    process: identityOf(self),
    ...BUILD,
    startedAt: STARTED_AT,
    socket: null,
    store: "shut",
  };
  const announce: Announce = (news) => replaceFile(place.note, JSON.stringify(Object.assign(note, news)));
  announce({});
  return announce;
}

async function serve(workspace: Workspace, place: DaemonPaths, log: Log, announce: Announce) {
  const lockInode = statSync(place.lock).ino;
  const hasVanished = (): boolean => statSync(place.lock, { throwIfNoEntry: false })?.ino !== lockInode;
  const store = lazyStore(workspace, log, (state) => announce({ store: state }));
  const clock = new IdleClock();
  const connect = async (): Promise<Connection> => ({
    knowledge: await clock.pausedFor(store.open),
    address: addressOf(workspace, knowledgeLocationOf(workspace)),
  });
  const boards = new BoardSyncer(workspace.caller, connect, log);
  const radars = new Radars(workspace.caller, log);
  const library = new LibraryFollower(workspace, {
    connect,
    announce: (follows) => hasVanished() || announce({ follows }),
    log,
  });
  const api = await serveApi(place.folder, store, {
    aroundCall: (answer) => clock.pausedFor(answer),
    onFault: (error) => log(explainFault(error).message),
  });
  announce({ socket: api.socket });

  const ending = await untilEnding(place, () => {
    if (hasVanished()) return "vanished";
    if (isAskedToStop(place, STARTED_AT) || boards.isLockedOut) return "stopped";
    const calls = takeCalls(place);
    if (calls.some(({ build }) => isNewerBuild(build, BUILD))) {
      // Under our build, or after a downgrade every daemon would end at these.
      for (const call of calls) leaveCall(place, { ...call, build: BUILD });
      return "outdated";
    }
    if (calls.length > 0) clock.restart();
    boards.add(calls.filter(({ job }) => job === "sync"));
    radars.add(calls.filter(({ job }) => job === "radar"));
    if (store.isWanted()) library.look();
    const isQuiet = clock.idleMs > workspace.config.settings["daemon.idle_after"];
    return isQuiet && ![boards, radars, library].some(({ isBusy }) => isBusy) ? "idle" : undefined;
  });

  const [unserved] = await Promise.all([boards.stop(), radars.stop(), library.stop()]);
  await api.close();
  // Closing the embedded database writes to its folder, which may by now be another's.
  if (ending !== "vanished") await store.close();
  return { ending, unserved };
}

/** Calls `look` whenever something may have happened, until it names an ending. */
async function untilEnding(place: DaemonPaths, look: () => Ending | undefined): Promise<Ending> {
  const watcher = watch(place.calls, { ignoreInitial: true, depth: 0 });
  let poll: NodeJS.Timeout | undefined;
  try {
    return await new Promise<Ending>((resolve, reject) => {
      const check = (): void => {
        try {
          const ending = look();
          if (ending) resolve(ending);
        } catch (error) {
          if (existsSync(place.calls)) reject(error);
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
