// A project's list in a real database, on a simulated clock. It checks each line that the list takes against a
// model of who holds the task and whose lease is running.
import { expect } from "vitest";
import { boardOfAgent } from "../../../../coord/ids.ts";
import { BY_FORCE } from "../../../../coord/tasks/claims.ts";
import { inLogOrder, isRefused } from "../../../../coord/tasks/log.ts";
import { sqlKnowledge } from "../../../../src/knowledge/sql-knowledge.ts";
import { requestSchema } from "../../../../src/knowledge/tasks/request.ts";
import { FakeWorld } from "../../../support/board.ts";
import { joinProject } from "../../../support/events.ts";

const TABLES = ["task_lists", "task_boards", "tasks", "task_log", "task_plans", "task_messages"];
const rowsOf = (table, test = "true") =>
  `(SELECT coalesce(json_agg(${table}), '[]') FROM ${table} WHERE project_id = $1 AND ${test}) AS ${table}`;

export class Server {
  nowMs = new FakeWorld().time.wallMs;
  startedMs = this.nowMs;
  /** The list's tasks by uid and its lines, as of the last request. */
  tasks = new Map();
  lines = [];
  #changeNumber = 0;
  /** By board: when its last request came, and its newest roster. */
  #heard = new Map();
  #db;
  #knowledge;
  #projectId;
  #note;

  static async open(db, note = (_event) => {}) {
    const server = new Server();
    // The statement that locks the list also reads the server's clock, and nothing else does.
    const onClock = (row) =>
      "startedMs" in row ? { ...row, nowMs: server.nowMs, startedMs: server.startedMs } : row;
    const transaction = (work, kind) =>
      db.transaction(
        (inner) => work({ ...inner, query: async (...query) => (await inner.query(...query)).map(onClock) }),
        kind,
      );
    server.#db = db;
    server.#note = note;
    server.#knowledge = sqlKnowledge({ ...db, transaction });
    server.#projectId = (await joinProject(server.#knowledge)).projectId;
    return server;
  }

  /** Takes the requests in one transaction, and returns their answers. */
  async take(requests) {
    const send = (request, more = {}) =>
      this.#knowledge.exchangeTasks({
        ...requestSchema.parse(JSON.parse(JSON.stringify({ ...request, projectId: this.#projectId }))),
        ...more,
      });
    // Requests share a transaction if they arrive during another, so one that only reads goes ahead.
    if (requests.length > 1) send(requests[0], { token: { name: "reader", isReadOnly: true } });
    const answers = await Promise.all(requests.map((request) => send(request)));
    for (const [index, { roster, leaseMs }] of requests.entries()) {
      const { boardId, verdict } = answers[index];
      const known = this.#heard.get(boardId)?.roster;
      const newest = known?.sequence >= roster.sequence ? known : roster;
      this.#heard.set(boardId, { untilMs: this.nowMs + leaseMs, leaseMs, roster: newest });
      this.#note(verdict);
    }
    if (requests.some(({ proposal, waiting }) => proposal || waiting.length > 0)) await this.#check(requests);
    return JSON.parse(JSON.stringify(answers));
  }

  /** The server has been down for `downMs`. A lease that was running starts again. */
  restart(downMs) {
    for (const lease of this.#heard.values())
      if (lease.untilMs >= this.nowMs) lease.untilMs = this.nowMs + downMs + lease.leaseMs;
    this.nowMs += downMs;
    this.startedMs = this.nowMs;
  }

  async backUp() {
    const [rows] = await this.#db.query(`SELECT ${TABLES.map((table) => rowsOf(table))}`, [this.#projectId]);
    return { rows, model: structuredClone([this.tasks, this.lines, this.#changeNumber, this.#heard]) };
  }

  /** Puts the rows back as a restore of PostgreSQL's own files would, without waysign's knowledge. */
  async restore({ rows, model }) {
    await this.#db.transaction(async ({ query }) => {
      for (const table of TABLES.toReversed())
        await query(`DELETE FROM ${table} WHERE project_id = $1`, [this.#projectId]);
      for (const table of TABLES) {
        await query(
          `INSERT INTO ${table} OVERRIDING SYSTEM VALUE SELECT * FROM json_populate_recordset(null::${table}, $1::text::json)`,
          [JSON.stringify(rows[table])],
        );
      }
    });
    [this.tasks, this.lines, this.#changeNumber, this.#heard] = structuredClone(model);
    this.restart(0);
  }

  logOf = (uid) => inLogOrder(this.lines.filter(({ taskUid }) => taskUid === uid));

  #isLive(agentId) {
    const { untilMs, roster } = this.#heard.get(boardOfAgent(agentId)) ?? {};
    const agent = roster?.agents.find(({ id }) => agentId.endsWith(`:${id}`));
    return untilMs >= this.nowMs && ["active", "waiting"].includes(agent?.state);
  }

  async #check(requests) {
    const isNew = "change_number > $2";
    const [changed] = await this.#db.query(`SELECT ${rowsOf("tasks", isNew)}, ${rowsOf("task_log", isNew)}`, [
      this.#projectId,
      this.#changeNumber,
    ]);
    const waiting = requests.flatMap((request) => request.waiting);
    const proposals = requests.flatMap(({ proposal }) => proposal ?? []);
    const history = proposals.flatMap(({ isHistory, lines }) => (isHistory ? lines : []));
    const isAmong = (lines, line) => lines.some(({ id }) => id === line.id);
    const added = inLogOrder(changed.task_log.map(({ line }) => line));
    this.lines.push(...added);

    for (const task of changed.tasks) {
      const before = this.tasks.get(task.uid) ?? {
        ...task,
        state: { status: "todo", holderId: null, fence: 0 },
      };
      this.tasks.set(task.uid, task);
      this.#changeNumber = Math.max(this.#changeNumber, task.change_number);
      expect(task.number).toBe(before.number);
      expect(task.state.fence).toBeGreaterThanOrEqual(before.state.fence);
      const lines = added.filter(({ taskUid }) => taskUid === task.uid);
      // History was written without the list, so the rules of claims cannot hold for it.
      if (lines.some((line) => isAmong(history, line))) continue;
      const step = (state, line) => this.#checkLine(state, line, isAmong(waiting, line));
      expect(task.state).toMatchObject(lines.reduce(step, before.state));
    }
    for (const uid of this.tasks.keys()) this.#expectNoCycle([uid]);
  }

  /** Returns the task's state after a line, which must be one that the rules allow. */
  #checkLine(state, line, hasWaited) {
    const { status, holderId, fence } = state;
    const { kind, agentId, callerId, reason } = line;
    const what = `${JSON.stringify(line)} after ${JSON.stringify(state)}`;
    if (isRefused(line)) this.#note("refused fence");
    if (kind === "edited") return state;
    expect(line.fence, what).toBe(fence + Number(kind === "claimed"));
    if (kind !== "added") expect(line.from, what).toBe(status);
    if (kind === "finished") expect(agentId, what).toBe(holderId);
    if (kind === "claimed") expect(status, what).not.toBe("done");

    if (kind === "claimed" && hasWaited) {
      // The id of a simulated subagent is its parent's with "sub" at the end.
      expect([`${agentId}sub`, agentId.replace(/sub$/, "")], what).toContain(holderId);
      this.#note("handover");
    } else if (holderId && ![agentId, callerId].includes(holderId)) {
      const isForced = reason.endsWith(BY_FORCE);
      expect(this.#isLive(holderId) && !isForced, `taken from a live holder: ${what}`).toBe(false);
      const hasLapsed = !(this.#heard.get(boardOfAgent(holderId))?.untilMs >= this.nowMs);
      this.#note(isForced ? "forced" : `takeover from ${hasLapsed ? "a lapsed board" : "a stale agent"}`);
    }
    return { status: line.to, holderId: line.to === "doing" ? agentId : null, fence: line.fence };
  }

  #expectNoCycle(path) {
    for (const need of this.tasks.get(path.at(-1))?.head.fields.after ?? []) {
      expect(path, "a cycle").not.toContain(need);
      this.#expectNoCycle([...path, need]);
    }
  }
}
