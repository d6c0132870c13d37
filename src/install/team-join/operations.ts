import * as z from "zod/mini";
import { randomId } from "../../../coord/ids.ts";
import { outboxCounts } from "../../../coord/outbox.ts";
import { WaysignError } from "../../core/errors.ts";
import { flag } from "../../core/operations/fields.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { schemaError } from "../../core/schema-errors.ts";
import { splitPassword, withFullPaths } from "../../core/settings/database-url.ts";
import {
  type KnowledgeLocation,
  LOCATION_FORM,
  locationText,
  parseLocation,
  secretVariable,
} from "../../core/settings/knowledge-location.ts";
import { saveMapping, saveSecret, secretLine } from "../../core/settings/save.ts";
import { plural } from "../../core/text/text.ts";
import { mappedName, withSecret } from "../../core/workspace/knowledge-location.ts";
import { projectFolder } from "../../core/workspace/project.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { identityOf } from "../../fixes/sync/binding.ts";
import { prepareMove } from "../../fixes/sync/prepare-move.ts";
import { sync } from "../../fixes/sync/sync.ts";
import { connect } from "../../knowledge/connect.ts";
import type { KnowledgeContext } from "../../knowledge/context.ts";
import type { Access } from "../../knowledge/model/access.ts";
import type { RecordCounts } from "../../knowledge/model/backup-records.ts";
import { copyHistory, findHistory } from "./history.ts";
import { describeSharing, shareTasksIfWanted, taskTotal } from "./shared-tasks.ts";

export interface JoinPlan extends RecordCounts {
  project: string;
  /** What people call the project, if it has no remote. */
  folder: string | null;
  from: string | null;
  to: string;
  /** The number of events in the board's outbox that no knowledge base has received. */
  unsent: number;
  /** The settings files that joining writes. */
  files: string[];
  /** The number of tasks on the board. */
  tasks: number;
  /** Whether the tasks go to the team too. Null for the embedded database, where they cannot. */
  shares_tasks: boolean | null;
}

/** The warning for each level of access that a service's token can have. */
const ACCESS_WARNINGS: Record<Access, string> = {
  read: "This token only reads, so the history stays where it is.",
  write:
    "Without an admin token, approvals, links and the audit log stay behind, and a global fix arrives as this project's own.",
  admin:
    "Joining saves this admin token for every agent here. Join again with an ordinary one to replace it.",
};

export const teamJoin = defineOperation({
  name: "team join",
  summary: "Move this project, with its whole history, to a team's server or service.",
  input: z.object({
    address: z.string(`must be ${LOCATION_FORM}`).check(
      z.refine((text) => parseLocation(text) !== undefined, `must be ${LOCATION_FORM}`),
      z.describe("A postgres:// address, or a service's"),
    ),
    without_history: flag("Bring only what the board holds, as when the old knowledge base is gone"),
    share_tasks: flag("Also keep one list of tasks with the team, by turning on tasks.shared"),
    yes: flag("Confirm, after the preview"),
  }),
  async run(context: KnowledgeContext, { address, without_history, share_tasks = false, yes }) {
    const { workspace, board, report } = context;
    const project = nameToMap(workspace);
    const location = targetOf(workspace, address);
    const target = await context.keptOpen(connect(workspace, report.progress, { location }));
    const { refusal } = await target.knowledge.schema({});
    if (refusal) throw schemaError("The knowledge base", refusal);

    const { access } = location.kind === "service" ? await target.knowledge.identify({}) : {};
    if (access) context.warn(ACCESS_WARNINGS[access]);
    const history =
      without_history || access === "read"
        ? undefined
        : await findHistory(context, target.address).catch(suggestWithoutHistory);
    const { user, secrets } = workspace.config.files;
    const plan: JoinPlan = {
      project,
      folder: projectFolder(workspace) ?? null,
      from: history?.connection.address ?? null,
      to: target.address,
      ...(history?.counts ?? { failures: 0, occurrences: 0, fixes: 0 }),
      unsent: outboxCounts(board).pending,
      files: location.kind !== "embedded" && location.secret ? [user, secrets] : [user],
      tasks: taskTotal(context),
      shares_tasks:
        location.kind === "embedded" ? null : share_tasks || workspace.config.settings["tasks.shared"],
    };
    if (!yes && !(await report.confirm?.("Join?", describePlan(plan)))) return { joined: false, ...plan };
    const isOffered = !yes && plan.shares_tasks === false;
    const turnsOn = isOffered
      ? (await report.confirm?.(
          "Share tasks too?",
          `One list of tasks for the team sends ${describeSharing(plan.tasks)}.`,
        )) === true
      : share_tasks && plan.shares_tasks === true;

    // Join before saving any setting, because the service may refuse the token for this project.
    const { knowledge } = target;
    const joined = await knowledge.join({ ...identityOf(workspace), boardId: randomId() });
    if (history)
      await copyHistory(context, history, {
        knowledge,
        projectId: joined.project.id,
        isOwn: location.kind === "embedded",
      });
    else await prepareMove(context, target.address);
    if (location.kind !== "embedded" && location.secret)
      saveSecret(workspace.config, secretVariable(location), location.secret);
    saveMapping(workspace.config, project, locationText(location));
    const { warnings } = await sync(workspace, target, { mayMove: true, progress: report.progress });
    for (const warning of warnings) context.warn(warning);
    const isShared = await shareTasksIfWanted(context, target, { turnsOn });
    return { joined: true, ...plan, shares_tasks: plan.shares_tasks === null ? null : isShared };
  },
});

export function describePlan({
  project,
  folder,
  from,
  to,
  failures,
  occurrences,
  fixes,
  unsent,
  files,
  tasks,
  shares_tasks,
}: JoinPlan): string {
  const held = `${plural(failures, "failure")}, ${plural(occurrences, "occurrence")} and ${plural(fixes, "fix", "fixes")}`;
  return [
    // The generated name is shown too, since that is what the settings and a token's limit must name.
    `Project: ${folder ? `${folder} (${project})` : project}`,
    `To: ${to}`,
    from
      ? `History: ${held}, with their excerpts, diffs and votes, from ${from}`
      : "History: none beyond this board",
    ...(unsent > 0 ? [`From this board: ${plural(unsent, "unsent event")}`] : []),
    ...(shares_tasks ? [`Shared tasks: ${describeSharing(tasks)}`] : []),
    `Settings: ${files.join(", ")}`,
  ].join("\n");
}

function nameToMap(workspace: Workspace): string {
  workspace.requireRepository();
  const name = mappedName(workspace);
  if (name) return name;
  throw new WaysignError("bad_input", {
    message: "This repository has neither an origin nor a first commit, by which its clones could be known.",
    next: "Nothing changed. Give it one of the two, and join again.",
  });
}

/**
 * Parses the address. A password in it is split off, to be saved in the secrets file and not in the settings.
 */
function targetOf(workspace: Workspace, address: string): KnowledgeLocation {
  const { url, password } = splitPassword(withFullPaths(address, workspace.caller.cwd));
  const named = parseLocation(url);
  if (!named || named.kind === "embedded") return { kind: "embedded" };
  const location = password
    ? { ...named, secret: password }
    : withSecret(workspace, named, [workspace.caller.env]);
  // This throws if the secret cannot be saved, which is better found out before the history has been copied.
  if (location.secret) secretLine(secretVariable(location), location.secret);
  return location;
}

function suggestWithoutHistory(cause: unknown): never {
  if (!(cause instanceof WaysignError)) throw cause;
  throw new WaysignError(cause.code, {
    message: `This project's history cannot be read. ${cause.message}`,
    next: "Nothing changed. Mend that, or add --without-history.",
    cause,
  });
}
