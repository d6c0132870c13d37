// The daemon's life: take the lock, open the knowledge base, serve until there is a reason to end.
import { existsSync, mkdirSync, rmSync, statSync } from "node:fs";
import { watch } from "chokidar";
import { isoTime } from "../base/duration.ts";
import { readNote, replaceFile } from "../base/files.ts";
import { createLog, type Log } from "../base/log.ts";
import { packageVersion } from "../base/package.ts";
import { identityOf } from "../base/system/machine.ts";
import { processTable } from "../base/system/processes.ts";
import type { OpenKnowledge } from "../knowledge/knowledge.ts";
import { sqlKnowledge } from "../knowledge/sql-knowledge.ts";
import { serverKnowledge } from "../sync/connect.ts";
import { takeLock } from "../sync/daemon/lock.ts";
import {
  type DaemonNote,
  type DaemonPlace,
  daemonPlace,
  embeddedFolder,
  knowledgeAddress,
} from "../sync/daemon/place.ts";
import { leaveCall, startDaemon } from "../sync/daemon/wake.ts";
import { explainFault } from "../workspace/faults.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { removeSocket, serveApi } from "./api.ts";
import { BoardSyncer } from "./boards.ts";
import { takeCalls, waitingCalls } from "./calls.ts";

type Ending = "stopped" | "idle" | "vanished";

/** Behind the watcher, which can miss an event and cannot see its own folder go. */
const SLOW_POLL_MS = 1000;

/** Returns false at once when another daemon holds the lock. */
export async function runDaemon(workspace: Workspace): Promise<boolean> {
  const place = daemonPlace(workspace);
  // Whoever starts it makes the folder. If that is gone again, so is the reason to run.
  if (!existsSync(place.folder)) return false;
  const lock = takeLock(place.lock);
  try {
    if (lock) announce(place, null);
  } finally {
    rmSync(place.starting, { force: true });
  }
  if (!lock) return false;

  const log = createLog(workspace.folders, "daemon", workspace.redact);
  process.on("uncaughtExceptionMonitor", (error) => log(`crashed: ${error.stack}`));
  try {
    const { ending, unserved } = await serve(workspace, place, log);
    if (ending === "vanished") return true;
    rmSync(place.note, { force: true });
    lock.close();
    // A caller that came during the shutdown saw the lock held, and started nobody.
    const hasLateCall = ending === "idle" && waitingCalls(place).length > 0;
    for (const call of unserved) leaveCall(place, call);
    if (hasLateCall) startDaemon(workspace);
    return true;
  } catch (error) {
    if (existsSync(place.folder)) log(`failed: ${explainFault(error).message}`);
    throw error;
  } finally {
    lock.close();
  }
}

function announce(place: DaemonPlace, socket: string | null): void {
  if (socket === null) {
    const abandoned = readNote<DaemonNote>(place.note)?.socket;
    if (abandoned) removeSocket(place.folder, abandoned);
    rmSync(place.stop, { force: true });
    mkdirSync(place.calls, { recursive: true, mode: 0o700 });
  }
  const self = processTable(process.pid) ?? { pid: process.pid, parentPid: 0, program: "", started: "" };
  const startedAt = isoTime(performance.timeOrigin);
  const note: DaemonNote = { process: identityOf(self), version: packageVersion(), startedAt, socket };
  replaceFile(place.note, JSON.stringify(note));
}

async function serve(workspace: Workspace, place: DaemonPlace, log: Log) {
  const lockInode = statSync(place.lock).ino;
  const hasVanished = (): boolean => statSync(place.lock, { throwIfNoEntry: false })?.ino !== lockInode;
  const knowledge = await openKnowledge(workspace, log);
  const boards = new BoardSyncer(workspace.caller, { knowledge, address: knowledgeAddress(workspace) }, log);
  let calledAtMs = performance.now();
  const api = await serveApi(place.folder, knowledge, {
    onCall: () => {
      calledAtMs = performance.now();
    },
    onFault: (error) => log(explainFault(error).message),
  });
  announce(place, api.socket);

  const ending = await untilEnding(place, () => {
    if (hasVanished()) return "vanished";
    if (existsSync(place.stop)) return "stopped";
    const calls = takeCalls(place);
    if (calls.length > 0) calledAtMs = performance.now();
    boards.add(calls);
    const isIdle =
      !boards.isBusy && performance.now() - calledAtMs > workspace.config.settings["daemon.idle_after"];
    return isIdle ? "idle" : undefined;
  });

  const unserved = await boards.stop();
  await api.close();
  // Closing the embedded database writes to its folder, which may by now be another's.
  if (ending !== "vanished") await knowledge.close();
  return { ending, unserved };
}

async function openKnowledge(workspace: Workspace, log: Log): Promise<OpenKnowledge> {
  const url = workspace.config.settings["database.url"];
  if (url) return serverKnowledge(url);
  const { openEmbedded } = await import("../knowledge/drivers/embedded.ts");
  const knowledge = sqlKnowledge(openEmbedded(embeddedFolder(workspace.folders)));
  // Starting blocks this thread for seconds, so it is done before anyone is promised an answer.
  // If it fails, each caller is told why.
  await knowledge.migrate({}).catch((error: unknown) => log(explainFault(error).message));
  return knowledge;
}

/** Calls `look` whenever something may have happened, until it names an ending. */
async function untilEnding(place: DaemonPlace, look: () => Ending | undefined): Promise<Ending> {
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
      for (const signal of ["SIGTERM", "SIGINT"]) process.once(signal, () => resolve("stopped"));
      check();
    });
  } finally {
    clearInterval(poll);
    await watcher.close();
  }
}
