// A long-lived process, such as the MCP server or `run`, follows the team's list itself while no daemon does.
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { isSharing, membershipOf } from "../../../coord/membership.ts";
import { boardFile } from "../../../coord/open.ts";
import { knowledgeLocationOf } from "../../core/workspace/knowledge-location.ts";
import { isActive } from "../../core/workspace/switch.ts";
import { type Caller, Workspace } from "../../core/workspace/workspace.ts";
import { isJobRunning } from "../../knowledge/daemon/running-jobs.ts";
import { hasWork, isRenewalOverdue, lookPeriodMs } from "./due.ts";
import { FOLLOWING } from "./limits.ts";

export class StandIn {
  readonly #stopping = new AbortController();
  readonly #isViewer: boolean;
  #isWatching = false;

  /** A viewer, such as the page, shows other machines' work even while no agent works on this board. */
  constructor({ isViewer = false } = {}) {
    this.#isViewer = isViewer;
  }

  /** Keeps watch from now on, for as long as the caller's board shares its tasks. Calling it again is harmless. */
  watch(caller: Caller): void {
    if (this.#isWatching) return;
    this.#isWatching = true;
    // The process has other work, and the commands report any fault.
    this.#keepWatch(caller)
      .catch(() => {})
      .finally(() => {
        this.#isWatching = false;
      });
  }

  stop(): void {
    this.#stopping.abort();
  }

  async #keepWatch(caller: Caller): Promise<void> {
    const { signal } = this.#stopping;
    for (;;) {
      const workspace = await Workspace.open(caller);
      const found = await ifInUse(workspace, async ({ board }) =>
        isSharing(board) ? { isNeeded: this.#isNeeded(workspace), pauseMs: lookPeriodMs(board) } : undefined,
      );
      if (!found && !workspace.config.settings["tasks.shared"]) return;
      if (found?.isNeeded) await this.#follow(workspace).catch(() => {});
      await sleep(found?.pauseMs ?? FOLLOWING.quietMs, undefined, { signal, ref: false });
    }
  }

  readonly #isNeeded = (workspace: Workspace): boolean => {
    const { board, boardFolder } = workspace;
    const membership = membershipOf(board);
    if (!membership || knowledgeLocationOf(workspace).kind === "embedded") return false;
    const isFollowed =
      isJobRunning(boardFolder, "follow", Number.POSITIVE_INFINITY) && !isRenewalOverdue(board, membership);
    return !isFollowed && (this.#isViewer || hasWork(board));
  };

  async #follow(workspace: Workspace): Promise<void> {
    const [{ connect }, { Follower }] = await Promise.all([
      import("../../knowledge/connect.ts"),
      import("./follower.ts"),
    ]);
    const connection = await connect(workspace, () => {});
    try {
      await new Follower({
        connection,
        boardFolder: workspace.boardFolder,
        withWorkspace: async (look) => ifInUse(await Workspace.open(workspace.caller), look),
        isWanted: this.#isNeeded,
        log: () => {},
        signal: this.#stopping.signal,
      }).run();
    } finally {
      await connection.knowledge.close();
    }
  }
}

/** Runs `look`, unless waysign is off there or has no board yet, and closes the board. */
async function ifInUse<Result>(
  workspace: Workspace,
  look: (workspace: Workspace) => Promise<Result>,
): Promise<Result | undefined> {
  try {
    const isInUse =
      existsSync(boardFile(workspace.boardFolder)) && isActive(workspace.caller.env, workspace.repository);
    return isInUse ? await look(workspace) : undefined;
  } finally {
    workspace.close();
  }
}
