// All that a board learns at the start of a sync.

import { derivedId } from "../../core/hash.ts";
import { GLOBAL_SCOPE } from "../../core/workspace/project-names.ts";
import type { Package } from "../cases/casebook.ts";
import { packagesOf } from "../cases/packages.ts";
import { type Database, queryRow } from "../drivers/database.ts";
import type { Joined, JoinRequest } from "../knowledge.ts";
import { retentionDays } from "./erasure/retention.ts";
import { countTombstones, tombstonesOf } from "./erasure/tombstones.ts";
import { preexistingFailures } from "./intake/apply-preexisting.ts";
import { flakyFailures } from "./intake/apply-retries.ts";
import { linksOf } from "./links.ts";
import { placeBoard } from "./projects.ts";
import { elsewhere } from "./team.ts";

const PROGRESS = `SELECT
  (SELECT json_build_object('position', position, 'eventId', event_id) FROM boards WHERE id = $1) AS last,
  json_build_object(
    'project', (SELECT change_number FROM projects WHERE id = $2),
    'global', (SELECT change_number FROM projects WHERE id = $3)
  ) AS changes`;

export async function join(db: Database, request: JoinRequest): Promise<Joined> {
  const { boardId, machineId = "", applied } = request;
  const { project, nameIsTaken } = await placeBoard(db, request);
  const { id: projectId, name } = project;
  // The board's project may have been merged into this one since.
  const scopes = [projectId, request.projectId ?? projectId, GLOBAL_SCOPE];
  return db.transaction(async (transaction) => ({
    project: { id: projectId, name },
    nameIsTaken,
    ...(await queryRow<Pick<Joined, "last" | "changes">>(transaction, PROGRESS, [
      boardId,
      projectId,
      GLOBAL_SCOPE,
    ])),
    links: await linksOf(transaction, projectId),
    flaky: await flakyFailures(transaction, projectId),
    preexisting: await preexistingFailures(transaction, projectId),
    elsewhere: await elsewhere(transaction, { projectId, machineId }),
    // Counted first, so that the count never includes one that the board is not given.
    tombstoneCount: await countTombstones(transaction, projectId),
    tombstones: await tombstonesOf(transaction, scopes, applied),
    retention: await retentionDays(transaction),
    packages: ifChanged(await packagesOf(transaction, projectId), request.packagesDigest),
  }));
}

function ifChanged(all: Package[], known = ""): Joined["packages"] {
  const digest = all.length > 0 ? derivedId(16, JSON.stringify(all)) : "";
  return digest === known ? undefined : { digest, all };
}
