// The first call of a sync. It finds the board's project, and returns everything that the board needs apart
// from fixes.

import * as z from "zod/mini";
import { derivedId } from "../../core/hash.ts";
import { GLOBAL_SCOPE } from "../../core/workspace/project-names.ts";
import { defineCall } from "../calls/define-call.ts";
import * as field from "../calls/fields.ts";
import { packagesOf } from "../cases/packages.ts";
import { retentionDays } from "../deletion/retention.ts";
import { countTombstones, tombstonesOf } from "../deletion/tombstones.ts";
import { queryRow } from "../drivers/database.ts";
import { flakyFailures, preexistingFailures } from "../failures/flaky-and-preexisting.ts";
import { linksOf } from "../failures/links.ts";
import { TOKEN_LIMITS_MAX } from "../limits.ts";
import type { Package } from "../model/cases.ts";
import type { JoinRequest, JoinResponse } from "../model/sync.ts";
import { placeBoard } from "../projects/projects.ts";
import { elsewhere } from "../stats/team.ts";
import { hasSharedTasks } from "../tasks/exchange.ts";

const BOARD_TOMBSTONES_MAX = 100_000;

const joinInput: z.ZodMiniType<JoinRequest> = z.object({
  boardId: field.name,
  projectId: z.optional(field.name),
  name: field.name,
  origin: z.optional(field.name),
  roots: field.names(TOKEN_LIMITS_MAX),
  folder: z.optional(field.name),
  machineId: z.optional(field.name),
  applied: z.optional(field.names(BOARD_TOMBSTONES_MAX)),
  packagesDigest: z.optional(field.name),
  confinedTo: z.optional(z.literal("read")),
});

const PROGRESS = `SELECT
  (SELECT json_build_object('position', position, 'eventId', event_id) FROM boards WHERE id = $1) AS last,
  json_build_object(
    'project', (SELECT change_number FROM projects WHERE id = $2),
    'global', (SELECT change_number FROM projects WHERE id = $3)
  ) AS changes`;

export const joinCall = defineCall({
  name: "join",
  needs: "read",
  input: joinInput,
  async restrictRequest(request, token): Promise<JoinRequest> {
    const [name, origin] = [token.redact(request.name), request.origin && token.redact(request.origin)];
    await token.requireProjectName(name);
    const confinedTo =
      token.access === "read" ? "read" : (request.confinedTo ?? (token.isLimited ? "name" : undefined));
    const folder = token.redact(request.folder);
    return { ...request, name, origin, folder, confinedTo, by: token.authenticate({}) };
  },
  async run({ db }, request): Promise<JoinResponse> {
    const { boardId, machineId = "", applied } = request;
    const { project, nameIsTaken } = await placeBoard(db, request);
    const { id: projectId, name } = project;
    // The board's earlier project is included, because it may have been merged into this one since the last
    // sync.
    const scopes = [projectId, request.projectId ?? projectId, GLOBAL_SCOPE];
    return db.transaction(async (transaction) => ({
      project: { id: projectId, name },
      nameIsTaken,
      ...(await queryRow<Pick<JoinResponse, "last" | "changes">>(transaction, PROGRESS, [
        boardId,
        projectId,
        GLOBAL_SCOPE,
      ])),
      links: await linksOf(transaction, projectId),
      flaky: await flakyFailures(transaction, projectId),
      preexisting: await preexistingFailures(transaction, projectId),
      elsewhere: await elsewhere(transaction, { projectId, machineId }),
      // The count is read before the list, so it never includes a tombstone that the board was not given.
      tombstoneCount: await countTombstones(transaction, projectId),
      tombstones: await tombstonesOf(transaction, scopes, applied),
      retention: await retentionDays(transaction),
      hasSharedTasks: await hasSharedTasks(transaction, projectId),
      packages: ifChanged(await packagesOf(transaction, projectId), request.packagesDigest),
    }));
  },
});

function ifChanged(all: Package[], known = ""): JoinResponse["packages"] {
  const digest = all.length > 0 ? derivedId(16, JSON.stringify(all)) : "";
  return digest === known ? undefined : { digest, all };
}
