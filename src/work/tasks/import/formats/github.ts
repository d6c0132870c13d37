// Reads the output of `gh issue list --json`, which has only the fields that its caller has asked for.
import * as z from "zod/mini";
import { DEFAULT_PRIORITY } from "../../../../../coord/tasks/task.ts";
import { badPlan, type Plan, type PlanStatus, type PlanTask } from "../plan.ts";
import {
  inOrderOfIds,
  isObject,
  joinedTexts,
  optionalList,
  optionalText,
  parseRecords,
  timeOf,
} from "./records.ts";
import { priorityCalled, statusCalled } from "./words.ts";

export const GH_COMMAND = "gh issue list --state all --json number,title,body,state,url";

const reference = z.object({ number: z.optional(z.int()), url: optionalText });
const references = z.nullish(
  z.union([
    z.array(reference),
    z.pipe(
      z.object({ nodes: z.array(reference) }),
      z.transform(({ nodes }) => nodes),
    ),
  ]),
);
const issue = z.extend(reference, {
  title: z.string(),
  body: optionalText,
  state: optionalText,
  closed: z.optional(z.boolean()),
  stateReason: optionalText,
  labels: optionalList(z.object({ name: z.string() })),
  blockedBy: references,
  blocking: references,
  parent: z.nullish(reference),
  subIssues: references,
  updatedAt: optionalText,
});

type Reference = z.output<typeof reference>;
type Issue = z.output<typeof issue>;

const ISSUE_URL = /^https?:\/\/[^/]+\/(?<repository>[^/]+\/[^/]+)\/issues\/(?<number>\d+)$/;
/** As in "Blocked by #12, #14", at the start of a line or a sentence of the issue's text. */
const BLOCKED_BY = /(?:^[ >*_#-]{0,9}|\. )(?:depends on|blocked by)((?:[\s:*_,&-]{1,9}(?:and )?#\d+)+)/gim;
const LABEL_PREFIX = /^\W*(priority|prio|status)/i;

export function isGitHubIssue(record: unknown): boolean {
  return isObject(record) && (Number.isInteger(record.number) || ISSUE_URL.test(String(record.url)));
}

export function readGitHub(records: readonly unknown[]): Plan {
  const issues = parseRecords("github", issue, records);
  const [repository, another] = new Set(issues.flatMap((one) => partsOf(one).repository ?? []));
  if (another)
    throw badPlan(
      "The issues are from several repositories",
      "Import each repository's issues on their own.",
    );
  const idOf = (one: Reference): string => {
    const parts = partsOf(one);
    const isElsewhere = repository && parts.repository && parts.repository !== repository;
    return `${isElsewhere ? parts.repository : ""}#${one.number ?? parts.number}`;
  };
  const tasks = issues.map((one) => taskOf(one, idOf));

  // GitHub has each relation from both of its ends, and the caller may have asked for either.
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const tasksOf = (related: Issue["blocking"]): PlanTask[] =>
    (related ?? []).flatMap((one) => byId.get(idOf(one)) ?? []);
  for (const one of issues) {
    for (const blocked of tasksOf(one.blocking)) blocked.after = [...(blocked.after ?? []), idOf(one)];
    for (const part of tasksOf(one.subIssues)) part.parentId = idOf(one);
  }
  return { format: "github", title: repository, tasks: inOrderOfIds(tasks), skipped: [] };
}

const partsOf = ({ url }: Reference): { repository?: string; number?: string } =>
  ISSUE_URL.exec(url ?? "")?.groups ?? {};

function taskOf(one: Issue, idOf: (one: Reference) => string): PlanTask {
  const { body, blockedBy, parent } = one;
  const labels = one.labels?.map(({ name }) => name);
  const words = labels?.map((label) => label.replace(LABEL_PREFIX, ""));
  const written = [...(body ?? "").matchAll(BLOCKED_BY)].flatMap(([, ids]) => ids?.match(/#\d+/g) ?? []);
  return {
    id: idOf(one),
    title: one.title,
    description: body === undefined ? undefined : joinedTexts(body, { Labels: labels?.join(", ") }),
    status: statusOf(one, words ?? []),
    priority: words && (words.map(priorityCalled).find(Boolean) ?? DEFAULT_PRIORITY),
    issue: one.url ?? undefined,
    after: blockedBy || body !== undefined ? [...(blockedBy ?? []).map(idOf), ...written] : undefined,
    parentId: parent && idOf(parent),
    updatedAtMs: timeOf(one.updatedAt),
  };
}

function statusOf({ state, closed, stateReason }: Issue, labels: readonly string[]): PlanStatus | undefined {
  if (statusCalled(stateReason) === "cancelled") return "cancelled";
  const isClosed = state ? statusCalled(state) === "done" : closed;
  if (isClosed || statusCalled(stateReason) === "done") return "done";
  const labelled = labels.map(statusCalled);
  const open = (["blocked", "deferred", "doing"] as const).find((status) => labelled.includes(status));
  return open ?? (isClosed === false ? "todo" : undefined);
}
