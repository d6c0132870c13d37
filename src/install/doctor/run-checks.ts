// Runs all checks of `waysign doctor`, carrying on after one fails. The checks change nothing, except that a
// trial search brings the library's index up to date.

import { lastHookCallByHost } from "../../../coord/agents/hook-state.ts";
import { hasAddon } from "../../../coord/sqlite/library.ts";
import type { Progress } from "../../core/terminal/progress.ts";
import { knowledgeLocationOf } from "../../core/workspace/knowledge-location.ts";
import { Workspace } from "../../core/workspace/workspace.ts";
import { runningDaemon } from "../../knowledge/daemon/control.ts";
import { type DaemonState, daemonPaths } from "../../knowledge/daemon/paths.ts";
import { type CheckResult, type DoctorCheck, note, ok, runCheck } from "./check.ts";
import { checkHookFaults } from "./hook-faults.ts";
import { checkHosts } from "./hosts.ts";
import { checkDaemon, checkDatabase } from "./knowledge.ts";
import { checkLibrary, type TrialSearch } from "./library.ts";
import { checkBoard, checkGit, checkLearning, checkOutbox, checkSettings, currentBoard } from "./local.ts";
import { checkMcp } from "./mcp.ts";
import { checkNotifications } from "./notifications.ts";
import { checkResidents } from "./residents.ts";
import { checkSharedTasks } from "./shared-tasks.ts";

const skipped = (cause: string): CheckResult => note("Not checked.", `Mend the ${cause} first.`);

/** `bare` is a workspace with only the default settings. It is used if the user's settings cannot be read. */
export async function runAllChecks(
  bare: Workspace,
  trialSearch: TrialSearch,
  progress: Progress,
): Promise<DoctorCheck[]> {
  let workspace = bare;
  const settings = await runCheck("settings", "failed", async () => {
    workspace = await Workspace.open({ ...bare.caller, ignoresSettings: false });
    return checkSettings(workspace);
  });
  try {
    progress("Checking the board");
    const git = await runCheck("git", "failed", () => checkGit(workspace));
    const boardCheck = await runCheck("board", "failed", () => checkBoard(workspace));
    const board = orUnknown(() => currentBoard(workspace));
    const noHookTimes = boardCheck.state === "ok" ? new Map<string, number>() : undefined;
    const lastHookTimes = board ? orUnknown(() => lastHookCallByHost(board)) : noHookTimes;
    const noOutbox = boardCheck.state === "ok" ? ok("Empty.") : skipped("board");
    const outbox = await runCheck("outbox", "degraded", () => (board ? checkOutbox(board) : noOutbox));
    const tasks = await runCheck("tasks", "degraded", () => checkSharedTasks(workspace, board));

    progress("Checking the knowledge base");
    const knowledge = await knowledgeChecks(workspace, settings.state === "ok");
    const library = await checkLibrary(workspace, trialSearch, progress);
    progress("Checking the hosts");
    return [
      ...[git, settings, boardCheck, ...knowledge, outbox, tasks, ...library],
      ...(await checkHosts(workspace, lastHookTimes)),
      await runCheck("residents", "degraded", () => checkResidents(workspace)),
      await runCheck("learning", "degraded", () => checkLearning(board)),
      await runCheck("notify", "degraded", () => checkNotifications(workspace)),
      await runCheck("hook faults", "degraded", () => checkHookFaults(workspace)),
      await runCheck("mcp", "failed", () => (hasAddon() ? checkMcp(workspace) : skipped("board"))),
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
async function knowledgeChecks(workspace: Workspace, hasSettings: boolean): Promise<DoctorCheck[]> {
  if (!hasSettings) return ["daemon", "database"].map((name) => ({ name, ...skipped("settings") }));
  // The daemon's lock is a SQLite file, so it cannot be read without the native SQLite addon.
  const daemon = (): DaemonState | undefined =>
    hasAddon() ? runningDaemon(daemonPaths(workspace, knowledgeLocationOf(workspace))) : undefined;
  return [
    await runCheck("daemon", "degraded", () =>
      hasAddon() ? checkDaemon(workspace, daemon()) : skipped("board"),
    ),
    await runCheck("database", "degraded", () => checkDatabase(workspace, daemon())),
  ];
}
