// Boards that share their tasks, in this process, with a real knowledge base.
import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { unreadMessages } from "../../../coord/mail.ts";
import { startSharing } from "../../../coord/membership.ts";
import { purgeErasedText } from "../../../coord/purge.ts";
import { claimTask } from "../../../coord/tasks/claims.ts";
import { addTask, editTask } from "../../../coord/tasks/edit.ts";
import { fieldsOf } from "../../../coord/tasks/fields.ts";
import { logOf } from "../../../coord/tasks/log.ts";
import { finishTask } from "../../../coord/tasks/status-changes.ts";
import { allTasks, taskByNumber } from "../../../coord/tasks/task.ts";
import { applyTombstones } from "../../../src/fixes/board-copy/apply-tombstones.ts";
import { ListClient } from "../../../src/work/sharing/client.ts";
import { fileNamedAfter } from "../../../src/work/tasks/add.ts";
import { readPlan } from "../../../src/work/tasks/import/formats/read-plan.ts";
import { mergePlan } from "../../../src/work/tasks/import/merging/merge.ts";
import { testBoard } from "../../support/board.ts";
import { actor, joinProject } from "../../support/events.ts";

export async function newList(knowledge) {
  const { projectId, project } = await joinProject(knowledge);
  return {
    projectId,
    member: (machine) => member(machine, { knowledge, projectId, name: project.name }),
    preview: (selection) => knowledge.forgetTasks({ projectId, selection, actor }),
    forget: (selection, id = randomUUID()) => knowledge.forgetTasks({ projectId, selection, id, actor }),
    async backup() {
      const records = [];
      await knowledge.dump({ projectId, withTasks: true }, async (page) => void records.push(...page));
      return records.filter(({ kind }) => kind !== "project" && kind !== "audit");
    },
    restore: (records, as = actor) =>
      knowledge.absorb({ projectId, records, restoreId: randomUUID(), actor: as }),
  };
}

/** A board with one agent, which is called like its machine. A test may change `target`. */
async function member(machine, target) {
  const { board, world, join: addAgent, options } = testBoard();
  world.clock.now = () => ({ ...world.time, wallMs: Date.now() });
  const agent = addAgent(machine);
  startSharing(board, { isByVariable: false });
  const send = (request) => target.knowledge.exchangeTasks({ ...request, projectId: target.projectId });
  const client = new ListClient({ board, machine, send });
  async function decide(rule) {
    await client.sync();
    return (await client.decide(rule)).result;
  }
  async function change(rule) {
    expect((await decide(rule)).kind).toBe("ok");
  }
  await client.sync();
  return {
    board,
    agent,
    target,
    decide,
    sync: () => client.sync(),
    add: (title, more = {}) =>
      change(() => addTask(board, agent, { title, fileName: fileNamedAfter(title), ...more })),
    edit: (number, edit) => change(() => editTask(board, agent, number, edit)),
    claim: (number) => change(() => claimTask(board, agent, number, {})),
    finish: (number, reason) => change(() => finishTask(board, number, { agent, reason })),
    import(text) {
      const plan = () => readPlan({ text, name: "the plan" }, { nameOf: (path) => path, nowMs: 0 });
      return decide(() => mergePlan(plan(), { board, agent, file: "PLAN.md", progress() {} }));
    },
    /** What a sync of fixes does for tasks. */
    async syncFixes() {
      const { tombstones } = await target.knowledge.join({ boardId: machine, name: target.name, roots: [] });
      applyTombstones(board, tombstones, machine, "test");
      purgeErasedText(board);
    },
    task(number) {
      const task = taskByNumber(board, number);
      return { ...task, ...fieldsOf(board, task), log: logOf(board, task) };
    },
    titles: () => allTasks(board).map(({ title }) => title),
    mail: () => unreadMessages(board, agent, 100).map(({ text }) => text),
    /** The board's files that hold this word anywhere, in free pages too. */
    filesWith: (word) =>
      readdirSync(options.folder).filter((name) => readFileSync(join(options.folder, name)).includes(word)),
  };
}
