// Decides which project a board belongs to. A project has one or more names, and the root commits (`roots`)
// and origins of its repositories. Those tell a clone from an unrelated repository that has the same name.

import * as z from "zod/mini";
import { WaysignError } from "../../core/errors.ts";
import {
  GLOBAL_SCOPE,
  nameFromRoot,
  PROVISIONAL_PREFIX,
  projectIdFor,
  provisionalName,
  ROOT_PREFIX,
} from "../../core/workspace/project-names.ts";
import { audit } from "../audit-log.ts";
import { defineCall } from "../calls/define-call.ts";
import * as field from "../calls/fields.ts";
import { type Database, type Queryable, queryRow, type Transaction } from "../drivers/database.ts";
import type { Actor } from "../model/access.ts";
import { type ProjectRecord, projectRecord } from "../model/backup-records.ts";
import type { JoinRequest, Project } from "../model/sync.ts";
import { lockNames } from "../sql/locks.ts";
import { PROJECT_TITLE } from "../sql/project-title.ts";
import { addFolder, isNewFolder } from "./folders.ts";
import { mergeProjects } from "./merge.ts";

interface StoredProject extends Project {
  roots: string[];
  origins: string[];
  folders: string[];
}

interface Placement {
  project: Project;
  nameIsTaken: boolean;
}

const SELECT_PROJECT = "SELECT projects.id, projects.name, roots, origins, folders FROM projects";

async function projectByName(db: Queryable, name: string): Promise<StoredProject | undefined> {
  const sql = `${SELECT_PROJECT} JOIN project_names ON project_id = id WHERE project_names.name = $1`;
  return (await db.query<StoredProject>(sql, [name]))[0];
}

async function projectById(db: Queryable, id: string | undefined): Promise<StoredProject | undefined> {
  const sql = `${SELECT_PROJECT} WHERE id = (SELECT coalesce(merged_into, id) FROM projects WHERE id = $1)`;
  return id === undefined ? undefined : (await db.query<StoredProject>(sql, [id]))[0];
}

/** Lists all names of a project, following a merge to the project that took it over. */
export const projectNamesCall = defineCall({
  name: "projectNames",
  needs: "read",
  input: field.inProject,
  async run({ db }, { projectId }): Promise<string[]> {
    const sql = "SELECT name FROM project_names WHERE project_id = $1 ORDER BY name";
    const project = await projectById(db, projectId);
    return project ? (await db.query<{ name: string }>(sql, [project.id])).map(({ name }) => name) : [];
  },
});

/** Finds or creates the board's project. In the usual case nothing has changed, and no lock is taken. */
export async function placeBoard(db: Database, request: JoinRequest): Promise<Placement> {
  const named = await projectByName(db, request.name);
  const isSettled = named && named.id === request.projectId && knowsAll(named, request);
  if (isSettled) return { project: named, nameIsTaken: false };
  if (request.confinedTo !== "read") return db.transaction((transaction) => place(transaction, request));
  if (named && (named.id === request.projectId || mayJoin(named, request)))
    return { project: named, nameIsTaken: false };
  throw named ? belongsToAnother(request.name) : notThereYet(request.name);
}

/**
 * Finds or creates the project that a backup's project belongs in, as for a board of that project. It also
 * adds the backup's other names and origins.
 */
export const placeProjectCall = defineCall({
  name: "placeProject",
  needs: "admin",
  input: projectRecord,
  projects: () => "all",
  run({ db }, { id, name, names, roots, origins }): Promise<{ id: string }> {
    return db.transaction(async (transaction) => {
      await lockNames(transaction);
      const [known] = await transaction.query<{ name: string }>(
        "SELECT name FROM project_names WHERE name = ANY($1) ORDER BY name = $2 DESC, name LIMIT 1",
        [names, name],
      );
      const request = { boardId: id, name: known?.name ?? name, roots, origin: origins[0] };
      const { project, nameIsTaken } = await place(transaction, request);
      if (nameIsTaken) return { id: project.id };
      await transaction.query(
        "INSERT INTO project_names SELECT unnest($2::text[]), $1 ON CONFLICT DO NOTHING",
        [project.id, names],
      );
      await transaction.query(
        "UPDATE projects SET origins = ARRAY(SELECT DISTINCT unnest(origins || $2::text[])) WHERE id = $1",
        [project.id, origins],
      );
      return { id: project.id };
    });
  },
});

async function place(transaction: Transaction, request: JoinRequest): Promise<Placement> {
  const { name, roots } = request;
  await lockNames(transaction);
  const own = await projectById(transaction, request.projectId);
  const named = await projectByName(transaction, name);

  if (!named) {
    const known = own ?? (request.confinedTo ? undefined : await findByHistory(transaction, request));
    const project = known ?? (await create(transaction, name));
    return { project: await addAlias(transaction, project, request), nameIsTaken: false };
  }
  if (named.id === own?.id || mayJoin(named, { ...request, roots: [...(own?.roots ?? []), ...roots] })) {
    // Merging two projects that both have real names needs admin access. Without it, only this board moves
    // over.
    const mayMerge = own && own.id !== named.id && !(request.by?.isRestricted && hasRealName(own));
    if (mayMerge) await merge(transaction, own, named, actorOf(request));
    return { project: await addAlias(transaction, named, request), nameIsTaken: false };
  }
  // Any repository can claim a name, so the name alone must not give access to another project's fixes.
  if (request.confinedTo && !own) throw belongsToAnother(name);
  const ownName = roots[0] ? nameFromRoot(roots[0]) : (request.origin ?? provisionalName(request.boardId));
  const project = own ?? (await place(transaction, { ...request, name: ownName })).project;
  return { project, nameIsTaken: true };
}

function knowsAll({ roots, origins, folders }: StoredProject, request: JoinRequest): boolean {
  return (
    request.roots.every((root) => roots.includes(root)) &&
    (!request.origin || origins.includes(request.origin)) &&
    !isNewFolder(folders, request.folder)
  );
}

/**
 * Whether the board's repository has the project's history. A shallow clone or an empty repository has no
 * root commits to compare. Its origin is accepted instead, since the user chose that.
 */
function mayJoin(project: StoredProject, { name, origin, roots }: JoinRequest): boolean {
  if (project.roots.length === 0) return true;
  if (roots.length > 0) return roots.some((root) => project.roots.includes(root));
  return origin !== undefined && (origin === name || project.origins.includes(origin));
}

/**
 * Finds a project by root commit, because a clone made from a local folder has no origin to name it. Two
 * repositories that each have a real name stay separate, like a fork and its upstream.
 */
async function findByHistory(db: Queryable, { name, roots }: JoinRequest): Promise<Project | undefined> {
  const relatives = await db.query<Project>(
    `${SELECT_PROJECT} WHERE roots && $1::text[] AND merged_into IS NULL AND ($2 OR starts_with(name, $3)) LIMIT 2`,
    [roots, name.startsWith(ROOT_PREFIX), ROOT_PREFIX],
  );
  return relatives.length === 1 ? relatives[0] : undefined;
}

function create(transaction: Transaction, name: string): Promise<Project> {
  const sql = "INSERT INTO projects (id, name) VALUES ($1, $2) RETURNING id, name";
  return queryRow<Project>(transaction, sql, [projectIdFor(name), name]);
}

/** Adds the board's name, roots, origin and folder to the project, and shows that name unless it is less readable. */
async function addAlias(transaction: Transaction, project: Project, request: JoinRequest): Promise<Project> {
  const { name, origin, roots, folder, by } = request;
  if (folder) await addFolder(transaction, project.id, folder);
  const added = await transaction.query(
    "INSERT INTO project_names (name, project_id) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING name",
    [name, project.id],
  );
  const isAlias = added.length > 0 && name !== project.name;
  const isBetter =
    isAlias && readability(name) >= readability(project.name) && !(by?.isRestricted && hasRealName(project));
  if (isAlias && by) await audit(transaction, project.id, actorOf(request), "named", `it ${name} too`);
  return queryRow<Project>(
    transaction,
    `UPDATE projects SET name = $2, roots = ARRAY(SELECT DISTINCT unnest(roots || $3::text[])),
       origins = ARRAY(SELECT DISTINCT unnest(origins || $4::text[]))
     WHERE id = $1 RETURNING id, name`,
    [project.id, isBetter ? name : project.name, roots, origin ? [origin] : []],
  );
}

/**
 * Ranks a name for display: a provisional name is worst, then one made from a root commit, then a real one.
 */
function readability(name: string): number {
  if (name.startsWith(PROVISIONAL_PREFIX)) return 0;
  return name.startsWith(ROOT_PREFIX) ? 1 : 2;
}

const hasRealName = ({ name }: Project): boolean => readability(name) > readability(ROOT_PREFIX);
const actorOf = ({ by }: JoinRequest): Actor => ({ ...by, agent: "waysign" });

async function merge(transaction: Transaction, from: Project, into: Project, actor: Actor): Promise<void> {
  const titleSql = `SELECT ${PROJECT_TITLE} AS title FROM projects WHERE id = $1`;
  const { title } = await queryRow<{ title: string }>(transaction, titleSql, [from.id]);
  await mergeProjects(transaction, from.id, into.id);
  await audit(transaction, into.id, actor, "merged", `project ${title}`);
}

/** Merges one project into another, because a person has declared that they are the same. */
export const linkProjectCall = defineCall({
  name: "linkProject",
  needs: "admin",
  input: z.object({ projectId: field.name, intoId: field.name, actor: field.actor }),
  projects: ({ projectId, intoId }) => [projectId, intoId],
  run({ db }, { projectId, intoId, actor }): Promise<Project> {
    return db.transaction(async (transaction) => {
      await lockNames(transaction);
      const [from, into] = [
        await projectById(transaction, projectId),
        await projectById(transaction, intoId),
      ];
      if (!from || !into) throw new Error("cannot link a project that does not exist");
      if (from.id !== into.id) await merge(transaction, from, into, actor);
      return { id: into.id, name: into.name };
    });
  },
});

function belongsToAnother(name: string): WaysignError {
  return new WaysignError("forbidden", {
    message: `The project ${name} has another history than this repository, and this token may not add a project.`,
    next: "Check this repository's origin, and `project:` in its .waysign.yaml.",
  });
}

function notThereYet(name: string): WaysignError {
  return new WaysignError("unknown_project", {
    message: `The knowledge base has no project ${name}, and this token only reads.`,
    next: "Somebody whose token can write must run `waysign sync` in this project first.",
  });
}

export const findProjectCall = defineCall({
  name: "findProject",
  needs: "read",
  input: z.object({ name: field.name }),
  async run({ db }, { name }): Promise<Project | null> {
    const project = await projectByName(db, name);
    return project ? { id: project.id, name: project.name } : null;
  },
  restrictAnswer: async (project, token) =>
    project && (await token.coversProject(project.id)) ? project : null,
});

export function listProjects(db: Queryable): Promise<ProjectRecord[]> {
  return db.query(
    `SELECT 'project' AS kind, id, name, roots, origins,
       ARRAY(SELECT name FROM project_names WHERE project_id = projects.id ORDER BY name) AS names
     FROM projects WHERE merged_into IS NULL AND id != '${GLOBAL_SCOPE}' ORDER BY created_at, id`,
  );
}

export const projectsCall = defineCall({
  name: "projects",
  needs: "read",
  input: field.nothing,
  projects: () => "all",
  run: ({ db }) => listProjects(db),
});
