// `run` on a CI runner, which starts empty and vanishes. So it syncs by itself, and has no daemon.

import { outboxCounts } from "../../../../coord/outbox.ts";
import { messageOf, WaysignError } from "../../../core/errors.ts";
import { plural } from "../../../core/text/text.ts";
import { formatDuration } from "../../../core/time/duration.ts";
import { withDeadline } from "../../../core/time/retry.ts";
import { explainFault } from "../../../core/workspace/faults.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { sync } from "../../../fixes/sync/sync.ts";
import { connect, type OpenConnection } from "../../../knowledge/connect.ts";

export class RunnerSync {
  readonly #workspace: Workspace;
  readonly #connection: Promise<OpenConnection>;
  readonly #pulled: Promise<void>;
  readonly #ended = new AbortController();

  /** The pull begins at once, and runs beside the command. */
  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#connection = connect(workspace, () => {});
    this.#pulled = this.#sync();
    this.#pulled.catch(() => {});
  }

  /** Until the deadline. A pull that has failed leaves the board's copy as it was, and the flush reports that. */
  readonly awaitPull = (): Promise<void> => this.#deadline()(this.#pulled).catch(() => {});

  /** Returns what the job's log should say, if not all has been sent. */
  async flush(): Promise<string | undefined> {
    const { board, redact } = this.#workspace;
    try {
      if (outboxCounts(board).pending > 0) await this.#deadline()(this.#sync());
      return undefined;
    } catch (error) {
      const unsent = plural(outboxCounts(board).pending, "event");
      return `waysign: ${unsent} could not be sent. ${redact(explainFault(error).message)}`;
    } finally {
      this.#ended.abort();
    }
  }

  async #sync(): Promise<void> {
    await sync(this.#workspace, await this.#connection, { signal: this.#ended.signal });
  }

  #deadline(): <T>(work: Promise<T>) => Promise<T> {
    const waitMs = this.#workspace.config.settings["ci.deadline"];
    const endMs = performance.now() + waitMs;
    const tooLate = (): Error =>
      new Error(`The knowledge base has not answered within ${formatDuration(waitMs)}.`);
    return (work) =>
      withDeadline(work, Math.max(0, endMs - performance.now()), tooLate).catch((cause: unknown) => {
        throw new WaysignError("knowledge_unavailable", {
          message: messageOf(cause),
          next: "See `waysign doctor`.",
          cause,
        });
      });
  }
}
