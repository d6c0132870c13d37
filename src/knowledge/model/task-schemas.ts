// The schemas of a shared task, its lines and a plan, as a board's request and a backup have them.
import * as z from "zod/mini";
import { TASKS_MAX } from "../../../coord/limits.ts";
import type { SharedLine, TaskHead } from "../../../coord/sharing/protocol.ts";
import { LINE_KINDS } from "../../../coord/tasks/log.ts";
import type { SharedPlan } from "../../../coord/tasks/plans.ts";
import { PRIORITIES, TASK_STATUSES } from "../../../coord/tasks/task.ts";
import { REQUEST_LIMITS, SHARED_TASKS } from "../limits.ts";

export const name = z.string().check(z.maxLength(REQUEST_LIMITS.nameChars), z.regex(/^[^\0]*$/));
export const wholeNumber = z.int().check(z.gte(0));
/** A board can never send what is refused here, so the bounds are far above those of the operations. */
export const text = z.string().check(z.maxLength(SHARED_TASKS.textChars));
export const id = z.string().check(z.regex(/^[a-z0-9]{1,40}$/));
export const agentId = z.string().check(z.regex(/^([a-z0-9]{1,40}:)?[a-z0-9]{1,40}$/));
export const taskNumber = z.int32().check(z.gte(0));
const status = z.enum(TASK_STATUSES);
export const upTo = <Item extends z.ZodMiniType>(item: Item, max: number) =>
  z.array(item).check(z.maxLength(max));

const fields = z.object({
  title: text,
  description: text,
  priority: z.enum(PRIORITIES),
  issue: z.nullable(text),
  after: z.array(id),
});

export const headSchema: z.ZodMiniType<TaskHead> = z.object({
  uid: id,
  number: taskNumber,
  filedAs: z.nullable(taskNumber),
  fileName: text,
  fields,
});

export const lineSchema: z.ZodMiniType<SharedLine> = z.object({
  taskUid: id,
  id,
  atMs: wholeNumber,
  kind: z.enum(LINE_KINDS),
  from: z.nullable(status),
  to: status,
  agent: text,
  agentId: z.nullable(agentId),
  callerId: z.optional(agentId),
  fence: wholeNumber,
  worktree: z.nullable(text),
  branch: z.nullable(text),
  head: z.nullable(z.string().check(z.regex(/^[0-9a-f]{40,64}$/))),
  uncommitted: z.array(text),
  edit: z.nullable(z.partial(fields)),
  reason: text,
});

export const planSchema: z.ZodMiniType<SharedPlan> = z.object({
  uid: id,
  format: name,
  file: z.nullable(text),
  title: z.nullable(text),
  tasks: upTo(z.object({ uid: id, snapshot: z.looseObject({ title: text, needs: z.array(id) }) }), TASKS_MAX),
});
