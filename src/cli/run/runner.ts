// `run` on a CI runner, which starts empty and vanishes. So it syncs by itself, and has no daemon.

import { outboxCounts } from "../../../coord/outbox.ts";
import { messageOf, WaysignError } from "../../base/errors.ts";
import { plural } from "../../base/text.ts";
import { formatDuration } from "../../base/time/duration.ts";
import { withDeadline } from "../../base/time/retry.ts";
import type { Reach } from "../../knowledge/knowledge.ts";
import { knowledgeThrough } from "../../knowledge/remote/calls.ts";
import { connect, type OpenConnection } from "../../sync/connect.ts";
import { sync } from "../../sync/sync.ts";
import { explainFault } from "../../workspace/faults.ts";
import { senderOf } from "../../workspace/sender.ts";
import type { Workspace } from "../../workspace/workspace.ts";

export class RunnerSync {
  readonly #workspace: Workspace;
  readonly #connection: Promise<OpenConnection>;
  readonly #pulled: Promise<Reach>;
  readonly #ended = new AbortController();

  /** The pull begins at once, and runs beside the command. */
  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#connection = connect(workspace, () => {});
    this.#pulled = this.#sync();
    this.#pulled.catch(() => {});
  }

  /** What it returns gives up at the same deadline, and fails only as "unavailable". */
  readonly awaitPull = async (): Promise<() => Promise<Reach>> => {
    const inTime = this.#deadline();
    const reached = inTime(this.#pulled).then(({ knowledge, ...place }) => ({
      ...place,
      knowledge: knowledgeThrough((method, request) =>
        inTime<unknown>(knowledge[method](request as never, async () => {})),
      ),
    }));
    await reached.catch(() => {});
    return () => reached;
  };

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

  async #sync(): Promise<Reach> {
    const connection = await this.#connection;
    const { project } = await sync(this.#workspace, connection, { signal: this.#ended.signal });
    return {
      knowledge: connection.knowledge,
      projectId: project.id,
      machineId: senderOf(this.#workspace).machineId,
    };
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
