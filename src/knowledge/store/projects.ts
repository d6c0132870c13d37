// Which project a board belongs to.
import { type Database, type Queryable, queryRow, type Transaction } from "../drivers/database.ts";
import type { Joined, JoinRequest, Project } from "../knowledge.ts";
import {
  GLOBAL_SCOPE,
  nameFromRoot,
  PROVISIONAL_PREFIX,
  projectIdFor,
  provisionalName,
  ROOT_PREFIX,
} from "../project-names.ts";
import { flakyFailures } from "./apply-retries.ts";
import { linksOf } from "./links.ts";
import { lockNames } from "./locks.ts";
import { mergeProjects } from "./merge.ts";

interface StoredProject extends Project {
  roots: string[];
  origins: string[];
}

interface Placement {
  project: Project;
  nameIsTaken: boolean;
}

const SELECT_PROJECT = "SELECT projects.id, projects.name, roots, origins FROM projects";

export async function projectByName(db: Queryable, name: string): Promise<StoredProject | undefined> {
  const sql = `${SELECT_PROJECT} JOIN project_names ON project_id = id WHERE project_names.name = $1`;
  return (await db.query<StoredProject>(sql, [name]))[0];
}

async function projectById(db: Queryable, id: string | undefined): Promise<StoredProject | undefined> {
  const sql = `${SELECT_PROJECT} WHERE id = (SELECT coalesce(merged_into, id) FROM projects WHERE id = $1)`;
  return id === undefined ? undefined : (await db.query<StoredProject>(sql, [id]))[0];
}

export async function join(db: Database, request: JoinRequest): Promise<Joined> {
  const named = await projectByName(db, request.name);
  const isSettled = named && named.id === request.projectId && knowsAll(named, request);
  const { project, nameIsTaken } = isSettled
    ? { project: named, nameIsTaken: false }
    : await db.transaction((transaction) => place(transaction, request));

  const progress = await queryRow<Pick<Joined, "last" | "changes">>(
    db,
    `SELECT (SELECT json_build_object('position', position, 'eventId', event_id) FROM boards WHERE id = $1) AS last,
       json_build_object(
         'project', (SELECT change_number FROM projects WHERE id = $2),
         'global', (SELECT change_number FROM projects WHERE id = $3)
       ) AS changes`,
    [request.boardId, project.id, GLOBAL_SCOPE],
  );
  return {
    project: { id: project.id, name: project.name },
    nameIsTaken,
    ...progress,
    links: await linksOf(db, project.id),
    flaky: await flakyFailures(db, project.id),
  };
}

async function place(transaction: Transaction, request: JoinRequest): Promise<Placement> {
  const { name, roots } = request;
  await lockNames(transaction);
  const own = await projectById(transaction, request.projectId);
  const named = await projectByName(transaction, name);

  if (!named) {
    const project = own ?? (await relative(transaction, request)) ?? (await create(transaction, name));
    return { project: await addAlias(transaction, project, request), nameIsTaken: false };
  }
  if (named.id === own?.id || mayJoin(named, { ...request, roots: [...(own?.roots ?? []), ...roots] })) {
    if (own && own.id !== named.id) await mergeProjects(transaction, own.id, named.id);
    return { project: await addAlias(transaction, named, request), nameIsTaken: false };
  }
  // A name comes with a clone, so on its own it must not open another project's fixes.
  const ownName = roots[0] ? nameFromRoot(roots[0]) : (request.origin ?? provisionalName(request.boardId));
  const project = own ?? (await place(transaction, { ...request, name: ownName })).project;
  return { project, nameIsTaken: true };
}

function knowsAll({ roots, origins }: StoredProject, request: JoinRequest): boolean {
  return (
    request.roots.every((root) => roots.includes(root)) &&
    (!request.origin || origins.includes(request.origin))
  );
}

/** A shallow clone or an empty repository has no roots to show. Its origin counts, since the user chose that. */
function mayJoin(project: StoredProject, { name, origin, roots }: JoinRequest): boolean {
  if (project.roots.length === 0) return true;
  if (roots.length > 0) return roots.some((root) => project.roots.includes(root));
  return origin !== undefined && (origin === name || project.origins.includes(origin));
}

/**
 * A clone made from a folder has no origin, and is known only by its history. Two repositories that
 * each have a name of their own stay apart, as a fork and its upstream do.
 */
async function relative(db: Queryable, { name, roots }: JoinRequest): Promise<Project | undefined> {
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

async function addAlias(
  transaction: Transaction,
  project: Project,
  { name, origin, roots }: JoinRequest,
): Promise<Project> {
  const added = await transaction.query(
    "INSERT INTO project_names (name, project_id) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING name",
    [name, project.id],
  );
  const isBetter = added.length > 0 && readability(name) >= readability(project.name);
  return queryRow<Project>(
    transaction,
    `UPDATE projects SET name = $2, roots = ARRAY(SELECT DISTINCT unnest(roots || $3::text[])),
       origins = ARRAY(SELECT DISTINCT unnest(origins || $4::text[]))
     WHERE id = $1 RETURNING id, name`,
    [project.id, isBetter ? name : project.name, roots, origin ? [origin] : []],
  );
}

function readability(name: string): number {
  if (name.startsWith(PROVISIONAL_PREFIX)) return 0;
  return name.startsWith(ROOT_PREFIX) ? 1 : 2;
}

/** A person's word that two histories are one project. */
export function linkProject(db: Database, projectId: string, intoId: string): Promise<Project> {
  return db.transaction(async (transaction) => {
    await lockNames(transaction);
    const [from, into] = [await projectById(transaction, projectId), await projectById(transaction, intoId)];
    if (!from || !into) throw new Error("cannot link a project that does not exist");
    if (from.id !== into.id) await mergeProjects(transaction, from.id, into.id);
    return { id: into.id, name: into.name };
  });
}
