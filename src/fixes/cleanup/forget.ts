import * as z from "zod/mini";
import { randomId } from "../../../coord/ids.ts";
import { taskLabel } from "../../../coord/tasks/task.ts";
import { WaysignError } from "../../core/errors.ts";
import { digestOf } from "../../core/hash.ts";
import { MACHINE_NAME_CHARS_MAX, PROJECT_NAME_CHARS_MAX } from "../../core/limits.ts";
import { fingerprint, flag, moment, taskIdField, text } from "../../core/operations/fields.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { requireSeen, seenField } from "../../core/operations/seen.ts";
import { plural } from "../../core/text/text.ts";
import type { KnowledgeContext } from "../../knowledge/context.ts";
import type { ForgetResult } from "../../knowledge/deletion/forget.ts";
import type { Knowledge } from "../../knowledge/knowledge.ts";
import { STATS } from "../../knowledge/limits.ts";
import {
  describeSelection,
  type ForgetSelection,
  type ForgottenTasks,
  noForgottenTasks,
} from "../../knowledge/model/tombstones.ts";
import { askedFailures, failureOnBoard } from "../board-copy/failures/failures.ts";
import { erasePending } from "../board-copy/pending.ts";
import { inProject } from "../operations/lookup.ts";
import { allProjects } from "../operations/shared-fields.ts";
import { forgetInList, forgetTask } from "./forget-tasks.ts";

export const forget = defineOperation({
  name: "forget",
  summary: "Erase a failure, a task, a project, a host or a span of time, on every machine.",
  input: z
    .object({
      fingerprint: z.optional(fingerprint),
      task: z.optional(
        taskIdField("A task, which stays as a stub without text, and is cancelled if it is open"),
      ),
      host: z.optional(
        text("What came from this agent host, or from the machine of this name", MACHINE_NAME_CHARS_MAX),
      ),
      since: z.optional(moment("From this date, time or age on")),
      until: z.optional(moment("Before this date, time or age")),
      project: z.optional(text("In this project. With nothing else, all of it", PROJECT_NAME_CHARS_MAX)),
      all_projects: allProjects,
      pending: flag("Only what `recall` kept of this failure on this board"),
      seen: seenField,
      yes: flag("Confirm: this is a person's act, and cannot be undone"),
    })
    .check(
      z.refine(
        (input) =>
          input.task !== undefined ||
          Boolean(input.fingerprint ?? input.host ?? input.since ?? input.until ?? input.project),
        "needs a fingerprint, a task, a project, a host, or a time",
      ),
      z.refine(
        ({ since, until }) => !since || !until || since < until,
        "has a span of time that ends before it begins",
      ),
      z.refine((input) => !(input.project && input.all_projects), "cannot be for one project and for all"),
      z.refine(
        (input) =>
          input.task === undefined ||
          !(
            input.fingerprint ??
            input.host ??
            input.since ??
            input.until ??
            input.all_projects ??
            input.seen
          ),
        "takes no other condition with a task, except its project",
      ),
      z.refine(
        ({ pending, fingerprint: failure, yes: _, ...others }) =>
          !pending || (failure !== undefined && !Object.values(others).some(Boolean)),
        "takes `pending` with a fingerprint, and with no other condition",
      ),
    ),
  async run(
    context: KnowledgeContext,
    { fingerprint: failure, task, host, since, until, pending, seen, yes = false, ...scope },
  ) {
    if (pending && failure) return forgetPending(context, failure, yes);
    const selection: ForgetSelection = { fingerprints: failure ? [failure] : undefined, host, since, until };
    const { knowledge, projectId } = await inProject(context, scope.project);
    if (task !== undefined) {
      const { title, isOnlyHere, ...tasks } = await forgetTask(context, { knowledge, projectId }, task, yes);
      if (yes) await context.synced();
      const named = `task ${taskLabel(task)}${title ? ` (${JSON.stringify(title)})` : ""}`;
      return {
        forgotten: yes,
        selection: named,
        projects: 1,
        ...NOTHING_ELSE,
        tasks: tasksView(tasks, isOnlyHere ? "board" : "list"),
      };
    }
    const projectIds = scope.all_projects ? (await knowledge.projects({})).map(({ id }) => id) : [projectId];
    const preview = await forgetInEach(context, knowledge, projectIds, selection, false);
    if (failure && preview.examples.length + preview.cases === 0 && !failureOnBoard(context.board, failure))
      throw nothingThere(failure, preview);
    requireSeen(seen, preview.digest, "What this would erase");
    const wasPending = failure !== undefined && failureOnBoard(context.board, failure)?.recorded === false;

    const { globalFixesLeft, tasks, ...counts } = yes
      ? await forgetInEach(context, knowledge, projectIds, selection, true)
      : preview;
    if (yes) await context.synced();
    if (globalFixesLeft > 0 && !scope.all_projects) context.warn(elsewhereToo(globalFixesLeft));
    return {
      forgotten: yes,
      selection: describeSelection(selection),
      projects: projectIds.length,
      ...counts,
      pending: wasPending,
      tasks: tasksView(tasks),
    };
  },
});

/** This needs neither the knowledge base nor an admin's token, since a pending failure is never sent. */
function forgetPending({ board }: KnowledgeContext, failure: string, erases: boolean) {
  const found = askedFailures(board).find(({ sighting }) => sighting.failure.fingerprint === failure);
  if (!found) {
    throw new WaysignError("not_found", {
      message: `Failure ${failure} is not pending on this board.`,
      next: "See those that are with `waysign list --kind pending`.",
    });
  }
  if (erases) erasePending(board, failure);
  return {
    forgotten: erases,
    selection: `failure ${failure}`,
    ...NOTHING_ELSE,
    projects: 0,
    pending: true,
    examples: [{ fingerprint: failure, headline: found.sighting.failure.headline }],
    tasks: tasksView(noForgottenTasks()),
  };
}

/** `oneIn` is set for a single task, and says whether the team's list has it or only this board. */
function tasksView({ open, ...counts }: ForgottenTasks, oneIn: "list" | "board" | null = null) {
  return {
    ...counts,
    open: open.map(({ isCancelled, ...task }) => ({ ...task, cancelled: isCancelled })),
    one_in: oneIn,
  };
}

const nothingFound = (): ForgetResult => ({
  failures: 0,
  occurrences: 0,
  fixes: 0,
  cases: 0,
  globalFixesLeft: 0,
  examples: [],
  digest: "",
});

const { globalFixesLeft: _, ...NOTHING_ELSE } = { ...nothingFound(), pending: false };

/** Counts what the selection covers in each project, and with `erases` erases it. */
async function forgetInEach(
  context: KnowledgeContext,
  knowledge: Knowledge,
  projectIds: readonly string[],
  selection: ForgetSelection,
  erases: boolean,
): Promise<ForgetResult & { tasks: ForgottenTasks }> {
  const total = { ...nothingFound(), tasks: noForgottenTasks() };
  const { fingerprints, ...span } = selection;
  for (const [index, projectId] of projectIds.entries()) {
    context.report.progress(
      `${erases ? "Erasing" : "Counting"}: project ${index + 1} of ${projectIds.length}`,
    );
    const id = erases ? randomId() : undefined;
    const found = await knowledge.forget({ projectId, selection, id, actor: context.actor });
    for (const name of ["failures", "occurrences", "fixes", "cases", "globalFixesLeft"] as const)
      total[name] += found[name];
    total.examples = [...total.examples, ...found.examples].slice(0, STATS.offenders);
    total.digest = digestOf(total.digest, found.digest);
    if (fingerprints) continue;
    const inList = await forgetInList(context, { knowledge, projectId }, { span }, erases);
    for (const name of ["tasks", "lines", "messages", "plans"] as const) total.tasks[name] += inList[name];
    total.tasks.open.push(...inList.open);
    total.digest = digestOf(total.digest, inList.lines, inList.messages, inList.plans);
  }
  return total;
}

const elsewhereToo = (count: number): string =>
  `Other projects have made ${plural(count, "global fix", "global fixes")} for it, which only --all-projects reaches.`;

function nothingThere(failure: string, { globalFixesLeft }: ForgetResult): WaysignError {
  return new WaysignError("not_found", {
    message: `There is nothing of failure ${failure} to forget here.`,
    next: globalFixesLeft > 0 ? elsewhereToo(globalFixesLeft) : "See the failures with `waysign list`.",
  });
}
