// Reads what has changed in a list after a cursor.

import type { Changed, Changes, SharedMessage } from "../../../coord/sharing/protocol.ts";
import { type Queryable, queryRow } from "../drivers/database.ts";
import { SHARED_TASKS } from "../limits.ts";
import { ageMs } from "../sql/expressions.ts";
import { asJsonList } from "./list-state.ts";

/** The changes for all boards, with each one's mail. */
export interface Page extends Omit<Changes, "messages"> {
  messages: Changed<SharedMessage & { toBoard: string | null }>[];
}

const inPage = (column: string): string =>
  `project_id = $1 AND ${column} > $2 AND ${column} <= (SELECT up_to FROM page)`;
const numbered = (json: string, number = "change_number"): string =>
  `${json} || jsonb_build_object('changeNumber', ${number})`;
const listOf = (json: string, from: string, order: string): string =>
  `(SELECT coalesce(json_agg(${json} ORDER BY ${order}), '[]') FROM ${from})`;

/** A page ends with a whole change, so one large import is never split. */
const PAGE = `WITH page AS (
    SELECT coalesce((
      SELECT change_number FROM task_log WHERE project_id = $1 AND change_number > $2
      ORDER BY change_number OFFSET ${SHARED_TASKS.pageLines} LIMIT 1
    ), $3) AS up_to
  )
  SELECT up_to AS "upTo", up_to = $3 AS "isLastPage",
    ${listOf(
      numbered("head", "least(edited_number, up_to)"),
      `tasks WHERE (${inPage("added_number")}) OR (${inPage("edited_number")})`,
      "number",
    )} AS heads,
    ${listOf(numbered("line"), `task_log WHERE ${inPage("change_number")}`, "change_number")} AS lines,
    ${listOf(numbered("plan"), `task_plans WHERE ${inPage("change_number")}`, "change_number")} AS plans,
    ${listOf(
      numbered("message || jsonb_build_object('toBoard', to_board)"),
      `task_messages WHERE ${inPage("change_number")} AND (to_board IS NULL OR to_board = ANY($4))`,
      "change_number, position",
    )} AS messages,
    ${listOf(
      numbered(`tasks || jsonb_build_object('ageMs', ${ageMs("at")})`, "list_number"),
      "tombstones WHERE scope_id = $1 AND list_number > $2",
      "list_number",
    )} AS erasures,
    ${asJsonList(`SELECT id, machine, agents, roster_ms AS "rosterMs", is_lapsed AS "isLapsed", change_number AS "changeNumber"
      FROM task_boards WHERE ${inPage("change_number")}`)} AS boards
  FROM page`;

export const NO_CHANGES: Page = {
  upTo: 0,
  isLastPage: true,
  heads: [],
  lines: [],
  plans: [],
  boards: [],
  messages: [],
  erasures: [],
};

export interface Reader {
  boardId: string;
  afterNumber: number;
}

/** The changes for each reader. Readers whose cursors are close share one query. */
export async function changesFor(
  db: Queryable,
  projectId: string,
  lastNumber: number,
  readers: readonly Reader[],
): Promise<Changes[]> {
  const boardIds = readers.map(({ boardId }) => boardId);
  const pages = new Map<Reader, Page>();
  let page: Page | undefined;
  for (const reader of readers.toSorted((a, b) => a.afterNumber - b.afterNumber)) {
    if (reader.afterNumber >= lastNumber) page = { ...NO_CHANGES, upTo: lastNumber };
    else if (!page || page.upTo <= reader.afterNumber)
      page = await queryRow<Page>(db, PAGE, [projectId, reader.afterNumber, lastNumber, boardIds]);
    pages.set(reader, page);
  }
  return readers.map((reader) => partFor(reader, pages.get(reader) ?? NO_CHANGES));
}

function partFor({ boardId, afterNumber }: Reader, page: Page): Changes {
  const isNew = ({ changeNumber }: { changeNumber: number }): boolean => changeNumber > afterNumber;
  return {
    ...page,
    heads: page.heads.filter(isNew),
    lines: page.lines.filter(isNew),
    plans: page.plans.filter(isNew),
    erasures: page.erasures.filter(isNew),
    boards: page.boards.filter((board) => isNew(board) && board.id !== boardId),
    messages: page.messages.filter((message) => isNew(message) && (message.toBoard ?? boardId) === boardId),
  };
}
