// A project without a remote has a generated name, so people know it by the name of its folder. Any
// repository can have any such name: it is shown and can be typed, but places no board and matches no token.
import * as z from "zod/mini";
import { defineCall } from "../calls/define-call.ts";
import * as field from "../calls/fields.ts";
import type { Queryable } from "../drivers/database.ts";
import type { Project } from "../model/sync.ts";
import { HAS_GENERATED_NAME } from "../sql/project-title.ts";

/** Clones may be in differently named folders, and CI may use a new one for every run. */
const FOLDERS_MAX = 20;

export const isNewFolder = (known: readonly string[], folder: string | undefined): boolean =>
  folder !== undefined && known.length < FOLDERS_MAX && !known.includes(folder);

export async function addFolder(db: Queryable, projectId: string, folder: string): Promise<void> {
  await db.query(
    `UPDATE projects SET folders = folders || $2::text
     WHERE id = $1 AND $2 != ALL(folders) AND cardinality(folders) < ${FOLDERS_MAX}`,
    [projectId, folder],
  );
}

export const projectsByFolderCall = defineCall({
  name: "projectsByFolder",
  needs: "read",
  input: z.object({ folder: field.name }),
  run: ({ db }, { folder }): Promise<Project[]> =>
    db.query(
      `SELECT id, name FROM projects WHERE $1 = ANY(folders) AND merged_into IS NULL AND ${HAS_GENERATED_NAME}
       ORDER BY created_at, id`,
      [folder],
    ),
  async restrictAnswer(projects, token) {
    const covered = await Promise.all(projects.map(({ id }) => token.coversProject(id)));
    return projects.filter((_, index) => covered[index]);
  },
});
