// The part of a project's list that a batch of requests concerns, in memory. It is read with one statement and
// written with one, because the list stays locked for every round trip in between.

import type { RosterAgent, SharedLine, SharedMessage, TaskHead } from "../../../coord/sharing/protocol.ts";
import type { TaskState } from "../../../coord/tasks/log.ts";
import type { SharedPlan } from "../../../coord/tasks/plans.ts";
import { WaysignError } from "../../core/errors.ts";
import { groupedBy } from "../../core/groups.ts";
import { queryRow, type Transaction } from "../drivers/database.ts";
import type { BoardRequest } from "./request.ts";

export interface ListHeader {
  id: string;
  changeNumber: number;
  editedNumber: number;
  announcedNumber: number;
  erasedNumber: number;
  heardMs: number;
  nowMs: number;
  /** When the server, or the latest instance of the service, started. */
  startedMs: number;
}

export interface ListedBoard {
  id: string;
  machine: string;
  token: string | null;
  /** Set only when it is to be written. */
  agents?: RosterAgent[];
  rosterSequence: number;
  rosterStamp: string;
  rosterMs: number;
  leaseMs: number;
  renewedMs: number;
  isLapsed: boolean;
  toldNumber: number | null;
  changeNumber: number;
}

export interface ListedTask {
  uid: string;
  number: number;
  /** Set only when it is to be written. */
  head?: TaskHead;
  state: TaskState;
  loggedMs: number;
  changeNumber: number;
}

/** Who sent a row. */
export interface Origin {
  machine: string;
  token: string | null;
}

export interface ListState {
  header: ListHeader;
  /** The number that all changes of this batch get. */
  nextNumber: number;
  /** A lapsed board is here only if it asks, lapsed after some request's cursor, or history may name it. */
  boards: Map<string, ListedBoard>;
  tasks: Map<string, ListedTask>;
  uidsByNumber: Map<number, string>;
  /** For each of the requests' lines that the list has already, the uids of the tasks that have it. */
  knownLines: Map<string, string[]>;
  /** The whole logs of the tasks for which history has come. */
  logs: Map<string, SharedLine[]>;
  added: {
    lines: (Origin & { line: SharedLine })[];
    messages: (Origin & { message: SharedMessage; toBoard: string | null })[];
    plans: SharedPlan[];
  };
  touchedBoards: Set<ListedBoard>;
}

const milliseconds = (time: string): string => `(extract(epoch FROM ${time}) * 1000)::bigint`;

const LOCK_LIST = `SELECT task_lists.id, task_lists.change_number AS "changeNumber", edited_number AS "editedNumber",
    announced_number AS "announcedNumber", erased_number AS "erasedNumber", heard_ms AS "heardMs",
    ${milliseconds("clock_timestamp()")} AS "nowMs",
    greatest(${milliseconds("pg_postmaster_start_time()")}, (SELECT served_since_ms FROM knowledge_base)) AS "startedMs"
  FROM task_lists JOIN projects ON projects.id = project_id
  WHERE project_id = $1 AND merged_into IS NULL FOR NO KEY UPDATE OF task_lists`;

/** Makes this transaction the list's only writer. Undefined if the project has no list, and is to get none. */
export async function lockList(
  transaction: Transaction,
  projectId: string,
  { creates }: { creates: boolean },
): Promise<ListHeader | undefined> {
  const [header] = await transaction.query<ListHeader>(LOCK_LIST, [projectId]);
  if (header) return header;
  const [project] = await transaction.query("SELECT FROM projects WHERE id = $1 AND merged_into IS NULL", [
    projectId,
  ]);
  if (!project) {
    throw new WaysignError("unknown_project", {
      message: "The knowledge base no longer has this project under the id that the board knows.",
      next: "Run `waysign sync`.",
    });
  }
  if (!creates) return undefined;
  await transaction.query("INSERT INTO task_lists (project_id) VALUES ($1) ON CONFLICT DO NOTHING", [
    projectId,
  ]);
  return queryRow<ListHeader>(transaction, LOCK_LIST, [projectId]);
}

export const asJsonList = (query: string): string =>
  `(SELECT coalesce(json_agg(found), '[]') FROM (${query}) AS found)`;

const LOAD = `SELECT
  ${asJsonList(`SELECT id, machine, token, roster_sequence AS "rosterSequence", roster_stamp AS "rosterStamp",
      roster_ms AS "rosterMs", lease_ms AS "leaseMs", renewed_ms AS "renewedMs", is_lapsed AS "isLapsed",
      told_number AS "toldNumber", change_number AS "changeNumber"
    FROM task_boards WHERE project_id = $1 AND (NOT is_lapsed OR id = ANY($2) OR change_number > $3)`)} AS boards,
  ${asJsonList(`SELECT uid, number, state, logged_ms AS "loggedMs", change_number AS "changeNumber" FROM tasks
    WHERE project_id = $1 AND uid = ANY($4)
    UNION ALL SELECT uid, number, state, logged_ms, change_number FROM tasks
    WHERE project_id = $1 AND number = ANY($5) AND state ->> 'status' = 'todo'`)} AS tasks,
  ${asJsonList(`SELECT id, task_uid AS "taskUid" FROM task_log WHERE project_id = $1 AND id = ANY($6)`)} AS known,
  ${asJsonList("SELECT line FROM task_log WHERE project_id = $1 AND task_uid = ANY($7)")} AS logs`;

export function loadList(
  transaction: Transaction,
  projectId: string,
  header: ListHeader,
  requests: readonly BoardRequest[],
): Promise<ListState> {
  const proposals = requests.flatMap(({ proposal }) => proposal ?? []);
  const lines = [
    ...requests.flatMap(({ waiting }) => waiting),
    ...proposals.flatMap((proposal) => proposal.lines),
  ];
  const heads = proposals.flatMap((proposal) => proposal.heads);
  const history = proposals.flatMap((proposal) => (proposal.isHistory ? proposal.heads : []));
  return loadPart(transaction, projectId, header, {
    boardIds: requests.map(({ boardId }) => boardId),
    afterNumber: history.length > 0 ? 0 : Math.min(...requests.map(({ cursor }) => cursor.changeNumber)),
    uids: [...lines.map(({ taskUid }) => taskUid), ...heads.map(({ uid }) => uid)],
    numbers: [...new Set(proposals.flatMap(({ runnersUp = [] }) => runnersUp))],
    lineIds: lines.map(({ id }) => id),
    loggedUids: history.map(({ uid }) => uid),
  });
}

/** Locks the list for a change that no board has asked for. It loads all boards, and these tasks with their logs. */
export async function loadForChange(
  transaction: Transaction,
  projectId: string,
  uids: string[],
): Promise<ListState> {
  const header = await lockList(transaction, projectId, { creates: true });
  if (!header) throw new Error("a list was not created");
  return loadPart(transaction, projectId, header, {
    boardIds: [],
    afterNumber: -1,
    uids,
    numbers: [],
    lineIds: [],
    loggedUids: uids,
  });
}

interface Part {
  boardIds: string[];
  afterNumber: number;
  uids: string[];
  numbers: number[];
  lineIds: string[];
  loggedUids: string[];
}

async function loadPart(
  transaction: Transaction,
  projectId: string,
  header: ListHeader,
  { boardIds, afterNumber, uids, numbers, lineIds, loggedUids }: Part,
): Promise<ListState> {
  const loaded = await queryRow<{
    boards: ListedBoard[];
    tasks: ListedTask[];
    known: { id: string; taskUid: string }[];
    logs: { line: SharedLine }[];
  }>(transaction, LOAD, [projectId, boardIds, afterNumber, uids, numbers, lineIds, loggedUids]);
  const knownById = groupedBy(loaded.known, ({ id }) => id);
  return {
    header,
    nextNumber: header.changeNumber + 1,
    boards: new Map(loaded.boards.map((board) => [board.id, board])),
    tasks: new Map(loaded.tasks.map((task) => [task.uid, task])),
    uidsByNumber: new Map(loaded.tasks.map(({ number, uid }) => [number, uid])),
    knownLines: new Map([...knownById].map(([id, rows]) => [id, rows.map(({ taskUid }) => taskUid)])),
    logs: groupedBy(
      loaded.logs.map(({ line }) => line),
      ({ taskUid }) => taskUid,
    ),
    added: { lines: [], messages: [], plans: [] },
    touchedBoards: new Set(),
  };
}

const rowsOf = (parameter: string, columns: string): string =>
  `jsonb_to_recordset(${parameter}::text::jsonb) AS given (${columns})`;

const SAVE = `WITH
  boards AS (
    INSERT INTO task_boards AS old SELECT $1, given.* FROM ${rowsOf(
      "$3",
      `id text, machine text, token text, agents jsonb, "rosterSequence" bigint, "rosterStamp" text, "rosterMs" bigint,
       "leaseMs" bigint, "renewedMs" bigint, "isLapsed" boolean, "toldNumber" bigint, "changeNumber" bigint`,
    )}
    ON CONFLICT (project_id, id) DO UPDATE SET machine = excluded.machine, token = excluded.token,
      agents = coalesce(excluded.agents, old.agents), roster_sequence = excluded.roster_sequence,
      roster_stamp = excluded.roster_stamp, roster_ms = excluded.roster_ms, lease_ms = excluded.lease_ms,
      renewed_ms = excluded.renewed_ms, is_lapsed = excluded.is_lapsed, told_number = excluded.told_number,
      change_number = excluded.change_number
  ),
  changed AS (SELECT * FROM ${rowsOf("$4", 'uid text, number integer, head jsonb, state jsonb, "loggedMs" bigint')}),
  edited AS (
    INSERT INTO tasks SELECT $1, changed.*, $2, $2, $2 FROM changed WHERE head IS NOT NULL
    ON CONFLICT (project_id, uid) DO UPDATE SET head = excluded.head, state = excluded.state,
      logged_ms = excluded.logged_ms, edited_number = $2, change_number = $2, changed_at = now()
  ),
  moved AS (
    UPDATE tasks SET state = changed.state, logged_ms = "loggedMs", change_number = $2, changed_at = now()
    FROM changed WHERE project_id = $1 AND tasks.uid = changed.uid AND changed.head IS NULL
  ),
  lines AS (
    INSERT INTO task_log SELECT $1, line ->> 'id', line ->> 'taskUid', line, machine, token, $2
    FROM ${rowsOf("$5", "line jsonb, machine text, token text")}
  ),
  messages AS (
    INSERT INTO task_messages SELECT $1, message ->> 'uid', "toBoard", message, machine, token, $2
    FROM ${rowsOf("$6", '"toBoard" text, message jsonb, machine text, token text')} ON CONFLICT DO NOTHING
  ),
  plans AS (
    INSERT INTO task_plans SELECT $1, plan ->> 'uid', plan, $2 FROM jsonb_array_elements($7::text::jsonb) AS plan
    ON CONFLICT (project_id, uid) DO UPDATE SET plan = excluded.plan, change_number = $2
  )
UPDATE task_lists SET id = $8, change_number = $9, edited_number = $10, announced_number = $11, heard_ms = $12
WHERE project_id = $1`;

export async function saveList(transaction: Transaction, projectId: string, list: ListState): Promise<void> {
  const { header, nextNumber, added, touchedBoards } = list;
  const changedTasks = [...list.tasks.values()].filter(({ changeNumber }) => changeNumber === nextNumber);
  await transaction.query(SAVE, [
    projectId,
    nextNumber,
    ...[[...touchedBoards], changedTasks, added.lines, added.messages, added.plans].map(storableJson),
    ...[header.id, header.changeNumber, header.editedNumber, header.announcedNumber, header.heardMs],
  ]);
}

/** PostgreSQL's JSON can hold neither NUL nor half of a surrogate pair, which `JSON.stringify` both escapes. */
export function storableJson(value: unknown): string {
  const unstorable = /\\\\|\\u(?:0000|d[89a-f]..)/g;
  return JSON.stringify(value).replace(unstorable, (found) => (found === "\\\\" ? found : "\ufffd"));
}
