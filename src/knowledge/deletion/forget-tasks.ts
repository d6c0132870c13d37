// Erases texts from a project's list of tasks, for `waysign forget`.
//
// This is a call of its own, so an older service refuses it instead of reading a selection that it does not know
// as "everything". Likewise its tombstone has no `selection`, so an older board erases no failure for it.

import { isDeepStrictEqual } from "node:util";
import * as z from "zod/mini";
import type { SharedMessage } from "../../../coord/sharing/protocol.ts";
import { cancellation } from "../../../coord/tasks/erase.ts";
import {
  type Erasure,
  isAboutAny,
  isInSpan,
  lineKey,
  type Span,
  type Untitled,
} from "../../../coord/tasks/erasure.ts";
import { replayLog, stateAfter } from "../../../coord/tasks/log.ts";
import { taskLabel } from "../../../coord/tasks/task.ts";
import { derivedId } from "../../core/hash.ts";
import { isoTime } from "../../core/time/duration.ts";
import { audit } from "../audit-log.ts";
import { defineCall } from "../calls/define-call.ts";
import * as field from "../calls/fields.ts";
import type { Queryable, Transaction } from "../drivers/database.ts";
import { type StoredTask, spanSchema } from "../model/task-records.ts";
import { describeSelection, type ForgottenTasks, noForgottenTasks } from "../model/tombstones.ts";
import { lockProject } from "../sql/locks.ts";
import { markChanged } from "../tasks/leases.ts";
import { loadForChange, lockList, saveList } from "../tasks/list-state.ts";
import { eraseTexts, forgottenBy, storedTasks, withoutText } from "../tasks/stored.ts";
import { addTombstone, announceErasure, hasTombstone } from "./tombstones.ts";

const selectionSchema = z.union([
  z.strictObject({ uid: field.name }),
  z.strictObject({ number: z.int32() }),
  z.strictObject({ span: spanSchema }),
]);

/** One task, or what was written in a span. A span without conditions is the whole list. */
export type TaskSelection = z.output<typeof selectionSchema>;

/** `id` becomes the id of the tombstone. Without it the call is a preview, which only counts. */
export const forgetTasksCall = defineCall({
  name: "forgetTasks",
  needs: "admin",
  input: z.object({
    projectId: field.name,
    selection: selectionSchema,
    id: z.optional(field.name),
    actor: field.actor,
  }),
  async run({ db }, { projectId: askedId, selection, id, actor }): Promise<ForgottenTasks> {
    if (!id)
      return db.transaction(async (view) => (await select(view, askedId, selection)).summary, "snapshot");
    const summary = await db.transaction(async (transaction) => {
      const projectId = await lockProject(transaction, askedId);
      if (!(await lockList(transaction, projectId, { creates: false }))) return undefined;
      const { summary, ids, subject } = await select(transaction, projectId, selection);
      // A repeated call must not erase what has arrived since the first attempt.
      if (!subject || (await hasTombstone(transaction, projectId, id))) return summary;
      const erasure = { ...ids, id: derivedId(20, id), ...("span" in selection && selection) };
      await erase(transaction, projectId, id, erasure);
      await audit(transaction, projectId, actor, "forgot", subject);
      return summary;
    }, "long");
    if (summary) await db.scrub?.("records");
    return summary ?? noForgottenTasks();
  },
});

const isEverything = ({ host, since, until }: Span): boolean => !(host || since || until);

interface Selected {
  summary: ForgottenTasks;
  ids: Omit<Erasure, "id" | "span">;
  /** What the audit log says. Undefined if the list does not have the task. */
  subject: string | undefined;
}

async function select(db: Queryable, projectId: string, selection: TaskSelection): Promise<Selected> {
  const span = "span" in selection ? selection.span : undefined;
  // Only a whole task is cancelled. A host or a time is often meant for a leaked secret, and stops nobody's work.
  const isWhole = !span || isEverything(span);
  const summary = noForgottenTasks();
  const ids: Selected["ids"] = { taskIds: [], lineIds: [], planIds: [], messageIds: [] };
  const untitled: Untitled[] = [];

  for await (const batch of storedTasks(db, projectId, await uidsOf(db, projectId, selection))) {
    for (const task of batch) {
      const { uid, number, fields } = task.head;
      const lineIds = task.lines
        .filter(({ line, machine }) => !span || isInSpan(span, machine, line.atMs))
        .map(({ line }) => lineKey(uid, line.id));
      if (!isWhole && lineIds.length === 0) continue;
      if (isWhole) ids.taskIds.push(uid);
      else ids.lineIds.push(...lineIds);
      const left = withoutText(task, forgottenBy([isWhole ? { taskIds: [uid] } : { lineIds }])).head.fields;
      if (isWhole || left.title !== fields.title)
        untitled.push({ uid, number, title: fields.title, isWhole });
      summary.tasks++;
      summary.lines += lineIds.length;
      if (isWhole || !isDeepStrictEqual(left, fields)) summary.open.push(...ifOpen(task, isWhole));
    }
  }

  const isAbout = isAboutAny(untitled);
  const messages = await db.query<{ message: SharedMessage; machine: string }>(
    "SELECT message, machine FROM task_messages WHERE project_id = $1",
    [projectId],
  );
  ids.messageIds = messages
    .filter(({ message, machine }) => (span && isInSpan(span, machine, message.atMs)) || isAbout(message))
    .map(({ message }) => message.uid);
  if (span && isWhole) ids.planIds = await selectUids(db, "task_plans WHERE project_id = $1", [projectId]);

  const [first] = untitled;
  return {
    summary: { ...summary, messages: ids.messageIds.length, plans: ids.planIds.length },
    ids,
    subject: span ? `of the tasks ${describeSelection(span)}` : first && `task ${taskLabel(first.number)}`,
  };
}

async function uidsOf(
  db: Queryable,
  projectId: string,
  selection: TaskSelection,
): Promise<string[] | undefined> {
  if ("span" in selection) return undefined;
  if ("uid" in selection) return [selection.uid];
  return selectUids(db, "tasks WHERE project_id = $1 AND number = $2", [projectId, selection.number]);
}

async function selectUids(db: Queryable, from: string, parameters: unknown[]): Promise<string[]> {
  return (await db.query<{ uid: string }>(`SELECT uid FROM ${from}`, parameters)).map(({ uid }) => uid);
}

function ifOpen({ head, lines }: StoredTask, isCancelled: boolean): ForgottenTasks["open"] {
  const log = lines.map(({ line }) => line);
  const { status, holderId } = replayLog(log);
  if (status === "done") return [];
  const holder = (holderId && log.findLast(({ agentId }) => agentId === holderId)?.agent) ?? null;
  return [{ id: taskLabel(head.number), holder, isCancelled }];
}

/** A board whose lease runs reports its agents again with its next request, since its roster then looks old. */
const ERASE_ROSTERS = `UPDATE task_boards SET agents = CASE WHEN is_lapsed THEN '[]'::jsonb END, roster_ms = 0
  WHERE project_id = $1 AND ($2::text IS NULL OR lower(machine) = lower($2))`;

async function erase(
  transaction: Transaction,
  projectId: string,
  id: string,
  erasure: Erasure,
): Promise<void> {
  const { planIds, messageIds, span } = erasure;
  await eraseTexts(transaction, projectId, erasure);
  for (const [table, uids] of Object.entries({ task_plans: planIds, task_messages: messageIds }))
    await transaction.query(`DELETE FROM ${table} WHERE project_id = $1 AND uid = ANY($2)`, [
      projectId,
      uids,
    ]);
  if (span && !span.since && !span.until)
    await transaction.query(ERASE_ROSTERS, [projectId, span.host ?? null]);

  const nowMs = await cancelOpenTasks(transaction, projectId, erasure);
  await addTombstone(transaction, projectId, {
    id,
    at: isoTime(nowMs),
    selection: null,
    fixIds: [],
    tasks: erasure,
  });
  await announceErasure(transaction, projectId, id);
}

/** Returns the time of the change. */
async function cancelOpenTasks(
  transaction: Transaction,
  projectId: string,
  erasure: Erasure,
): Promise<number> {
  const open = await selectUids(
    transaction,
    "tasks WHERE project_id = $1 AND uid = ANY($2) AND state ->> 'status' != 'done'",
    [projectId, erasure.taskIds],
  );
  const list = await loadForChange(transaction, projectId, open);
  const { nowMs } = list.header;
  for (const task of list.tasks.values()) {
    const atMs = Math.max(nowMs, task.loggedMs + 1);
    const line = { ...cancellation(erasure, task.state, atMs), taskUid: task.uid };
    list.added.lines.push({ line, machine: "", token: null });
    Object.assign(task, {
      state: stateAfter(task.state, line),
      loggedMs: atMs,
      changeNumber: list.nextNumber,
    });
    markChanged(list, "announced");
  }
  await saveList(transaction, projectId, list);
  return nowMs;
}
