// The service redacts what a board sends, although the board has done so too. Each text is named here, because
// a pattern that happened to mask an id, a commit or a status would corrupt the list.

import type { SharedLine, TaskHead } from "../../../coord/sharing/protocol.ts";
import { wordlessFileName } from "../../../coord/tasks/erasure.ts";
import type { SharedPlan } from "../../../coord/tasks/plans.ts";
import type { TokenScope } from "../calls/token-scope.ts";
import type { StoredTask } from "../model/task-records.ts";
import type { ListRequest } from "./request.ts";

type Redactor = Pick<TokenScope, "redact">;

/** Returns `row` with the texts under `keys` redacted. */
function redacted<Row extends object>(token: Redactor, row: Row, keys: readonly (keyof Row)[]): Row {
  const texts = keys.filter((key) => row[key]).map((key) => [key, token.redact(row[key])]);
  return { ...row, ...Object.fromEntries(texts) };
}

const FIELD_TEXTS = ["title", "description", "issue"] as const;

export function redactedLine(token: Redactor, line: SharedLine): SharedLine {
  return {
    ...redacted(token, line, ["agent", "worktree", "branch", "uncommitted", "reason"]),
    edit: line.edit && redacted(token, line.edit, FIELD_TEXTS),
  };
}

/** A file's name is made of its title's words, so it cannot be kept if the title had to be redacted. */
export function redactedHead(token: Redactor, head: TaskHead): TaskHead {
  const fields = redacted(token, head.fields, FIELD_TEXTS);
  const isSafe = fields.title === head.fields.title && token.redact(head.fileName) === head.fileName;
  return { ...head, fields, fileName: isSafe ? head.fileName : wordlessFileName(head) };
}

export function redactedPlan(token: Redactor, plan: SharedPlan): SharedPlan {
  const tasks = plan.tasks.map(({ uid, snapshot }) => ({
    uid,
    snapshot: redacted(token, snapshot as Record<string, unknown>, [
      "id",
      "tag",
      "title",
      "issue",
      "after",
      "parentId",
    ]),
  }));
  return { ...redacted(token, plan, ["file", "title"]), tasks };
}

export function redactedTask<Task extends StoredTask>(token: Redactor, task: Task): Task {
  const lines = task.lines.map((row) => ({
    ...redacted(token, row, ["machine"]),
    line: redactedLine(token, row.line),
  }));
  return { ...task, head: redactedHead(token, task.head), lines };
}

export function redactedRequest(token: Redactor, request: ListRequest): ListRequest {
  const { roster, waiting, messages, proposal } = request;
  const agents = roster.agents.map((agent) => ({
    ...redacted(token, agent, ["name", "host", "branch"]),
    reservations: agent.reservations.map((reservation) => redacted(token, reservation, ["path", "globs"])),
  }));
  return {
    ...redacted(token, request, ["machine"]),
    roster: { ...roster, agents },
    waiting: waiting.map((line) => redactedLine(token, line)),
    messages: messages.map((message) => redacted(token, message, ["agent", "text"])),
    proposal: proposal && {
      ...proposal,
      heads: proposal.heads.map((head) => redactedHead(token, head)),
      lines: proposal.lines.map((line) => redactedLine(token, line)),
      plans: proposal.plans.map((plan) => redactedPlan(token, plan)),
    },
  };
}
