// The one call by which a board renews its lease, sends its changes and fetches the others'.

import type { ExchangeAnswer } from "../../../coord/sharing/protocol.ts";
import { WaysignError } from "../../core/errors.ts";
import { Batcher, fulfilled } from "../../core/time/batcher.ts";
import { defineCall } from "../calls/define-call.ts";
import * as field from "../calls/fields.ts";
import type { Database, Queryable, Transaction } from "../drivers/database.ts";
import { SHARED_TASKS } from "../limits.ts";
import { nowMs } from "../sql/expressions.ts";
import { changesFor, NO_CHANGES } from "./changes.ts";
import { loadList, lockList, saveList } from "./list-state.ts";
import { redactedRequest } from "./redact-request.ts";
import { type BoardRequest, requestSchema, withTeamNames } from "./request.ts";
import { settleAll } from "./settle.ts";

/**
 * Only one transaction at a time can change a list. So the requests that a service gets meanwhile share the
 * next one, and do not each hold a connection while they queue for the lock.
 */
const batchers = new WeakMap<Database, Batcher<BoardRequest, ExchangeAnswer>>();

export const exchangeTasksCall = defineCall({
  name: "exchangeTasks",
  // A token that only reads gets the changes, and the verdict "read_only".
  needs: "read",
  input: requestSchema,
  restrictRequest: (request, token) => ({
    ...redactedRequest(token, request),
    token: { name: token.name, isReadOnly: token.access === "read" },
  }),
  run({ db }, request): Promise<ExchangeAnswer> {
    const batcher =
      batchers.get(db) ??
      new Batcher((projectId, batch) => exchangeEach(db, projectId, batch), SHARED_TASKS.batchRequests);
    batchers.set(db, batcher);
    return batcher.run(request.projectId, withTeamNames(request));
  },
});

/** If the database refuses a batch's data, its requests are tried alone, so that only the bad one fails. */
async function exchangeEach(
  db: Database,
  projectId: string,
  batch: BoardRequest[],
): Promise<PromiseSettledResult<ExchangeAnswer>[]> {
  try {
    return (await db.transaction((transaction) => exchangeAll(transaction, projectId, batch))).map(fulfilled);
  } catch (reason) {
    if (batch.length === 1 || reason instanceof WaysignError)
      return batch.map(() => ({ status: "rejected", reason }));
    const outcomes = [];
    for (const request of batch) outcomes.push(...(await exchangeEach(db, projectId, [request])));
    return outcomes;
  }
}

async function exchangeAll(
  transaction: Transaction,
  projectId: string,
  batch: readonly BoardRequest[],
): Promise<ExchangeAnswer[]> {
  const header = await lockList(transaction, projectId, {
    creates: batch.some(({ token }) => !token?.isReadOnly),
  });
  if (!header)
    return batch.map(({ boardId }) => ({ verdict: "read_only", listId: null, boardId, changes: NO_CHANGES }));

  const list = await loadList(transaction, projectId, header, batch);
  const settlements = settleAll(list, batch);
  await saveList(transaction, projectId, list);

  const readers = batch.map(({ boardId, cursor }) => ({
    boardId,
    afterNumber: cursor.listId === header.id ? cursor.changeNumber : 0,
  }));
  const changes = await changesFor(transaction, projectId, header.changeNumber, readers);
  return readers.map(({ boardId }, index) => ({
    verdict: "outdated",
    ...settlements[index],
    listId: header.id,
    boardId,
    changes: changes[index] ?? NO_CHANGES,
  }));
}

/** The service makes this call when it starts, so that holders get a full lease after its outage. */
export const serviceStartedCall = defineCall({
  name: "serviceStarted",
  needs: "local",
  input: field.nothing,
  async run({ db }): Promise<object> {
    await db.query("UPDATE knowledge_base SET served_since_ms = $1", [await nowMs(db)]);
    return {};
  },
});

/** Whether any board has put a task into the project's list. */
export async function hasSharedTasks(db: Queryable, projectId: string): Promise<boolean> {
  return (await db.query("SELECT FROM tasks WHERE project_id = $1 LIMIT 1", [projectId])).length > 0;
}
