// Runs all checks of `waysign doctor`, carrying on after one fails. The checks change nothing, except that a
// trial search brings the library's index up to date.

import { lastFiringByHost } from "../../../coord/agents/session.ts";
import { hasAddon } from "../../../coord/sqlite.ts";
import type { Progress } from "../../core/terminal/progress.ts";
import { knowledgeLocationOf } from "../../core/workspace/knowledge-location.ts";
import { Workspace } from "../../core/workspace/workspace.ts";
import { runningDaemon } from "../../knowledge/daemon/control.ts";
import { type DaemonNote, daemonPaths } from "../../knowledge/daemon/paths.ts";
import { type Check, check, type Finding, note, ok } from "./check.ts";
import { lookAtHookFaults } from "./hook-faults.ts";
import { checkHosts } from "./hosts.ts";
import { lookAtDaemon, lookAtDatabase } from "./knowledge.ts";
import { checkLibrary, type Trial } from "./library.ts";
import {
  currentBoard,
  lookAtBoard,
  lookAtGit,
  lookAtLearning,
  lookAtOutbox,
  lookAtSettings,
} from "./local.ts";
import { lookAtMcp } from "./mcp.ts";

const skipped = (cause: string): Finding => note("Not checked.", `Mend the ${cause} first.`);

/** `bare` is a workspace with only the default settings. It is used if the user's settings cannot be read. */
export async function examine(bare: Workspace, trial: Trial, progress: Progress): Promise<Check[]> {
  let workspace = bare;
  const settings = await check("settings", "failed", async () => {
    workspace = await Workspace.open({ ...bare.caller, ignoresSettings: false });
    return lookAtSettings(workspace);
  });
  try {
    progress("Checking the board");
    const git = await check("git", "failed", () => lookAtGit(workspace));
    const boardCheck = await check("board", "failed", () => lookAtBoard(workspace));
    const board = orUnknown(() => currentBoard(workspace));
    const noFirings = boardCheck.state === "ok" ? new Map<string, number>() : undefined;
    const firings = board ? orUnknown(() => lastFiringByHost(board)) : noFirings;
    const noOutbox = boardCheck.state === "ok" ? ok("Empty.") : skipped("board");
    const outbox = await check("outbox", "degraded", () => (board ? lookAtOutbox(board) : noOutbox));

    progress("Checking the knowledge base");
    const knowledge = await checkKnowledge(workspace, settings.state === "ok");
    const library = await checkLibrary(workspace, trial, progress);
    progress("Checking the hosts");
    return [
      ...[git, settings, boardCheck, ...knowledge, outbox, ...library],
      ...(await checkHosts(workspace, firings)),
      await check("learning", "degraded", () => lookAtLearning(board)),
      await check("hook faults", "degraded", () => lookAtHookFaults(workspace)),
      await check("mcp", "failed", () => (hasAddon() ? lookAtMcp(workspace) : skipped("board"))),
    ];
  } finally {
    workspace.close();
  }
}

function orUnknown<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    // The error is not lost: the board's own check reports it.
    return undefined;
  }
}

/** Agents can keep working without the daemon or the database, so a fault in either is only `degraded`. */
async function checkKnowledge(workspace: Workspace, hasSettings: boolean): Promise<Check[]> {
  if (!hasSettings) return ["daemon", "database"].map((name) => ({ name, ...skipped("settings") }));
  // The daemon's lock is a SQLite file, so it cannot be read without the native SQLite addon.
  const daemon = (): DaemonNote | undefined =>
    hasAddon() ? runningDaemon(daemonPaths(workspace, knowledgeLocationOf(workspace))) : undefined;
  return [
    await check("daemon", "degraded", () =>
      hasAddon() ? lookAtDaemon(workspace, daemon()) : skipped("board"),
    ),
    await check("database", "degraded", () => lookAtDatabase(workspace, daemon())),
  ];
}
