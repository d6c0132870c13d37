// A CI runner starts with an empty board, and is gone when the job ends. So there `run` starts no daemon, and
// syncs by itself.

import { outboxCounts } from "../../../../coord/outbox.ts";
import { messageOf, WaysignError } from "../../../core/errors.ts";
import { plural } from "../../../core/text/text.ts";
import { formatDuration } from "../../../core/time/duration.ts";
import { withDeadline } from "../../../core/time/retry.ts";
import { explainFault } from "../../../core/workspace/faults.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { sync } from "../../../fixes/sync/sync.ts";
import { connect, type OpenConnection } from "../../../knowledge/connect.ts";

export class CiSync {
  readonly #workspace: Workspace;
  readonly #connection: Promise<OpenConnection>;
  readonly #pulled: Promise<void>;
  readonly #ended = new AbortController();

  /** Starts to pull fixes at once, while the command runs. */
  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#connection = connect(workspace, () => {});
    this.#pulled = this.#sync();
    this.#pulled.catch(() => {});
  }

  /**
   * Waits for the pull, until `ci.deadline`. A failed pull is ignored here, since `flush` reports the same
   * error.
   */
  readonly awaitPull = (): Promise<void> => this.#deadline()(this.#pulled).catch(() => {});

  /** Sends the outbox. If that fails, it returns a line for the job's log. */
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
