import fc from "fast-check";
import { expect, test } from "vitest";
import { claimTask } from "../../../coord/tasks/claims.ts";
import { finishTask, updateTask } from "../../../coord/tasks/status-changes.ts";
import { PRIORITIES } from "../../../coord/tasks/task.ts";
import { Context } from "../../../src/core/operations/context.ts";
import { readScreen, readStatus } from "../../../src/work/status/operations.ts";
import { renderStatus } from "../../../src/work/status/render.ts";
import { addNamedTask } from "../../../src/work/tasks/add.ts";
import { boardSandbox } from "../../support/sandbox.ts";

const task = fc.record({
  priority: fc.constantFrom(...PRIORITIES),
  needs: fc.option(fc.nat(), { freq: 3 }),
  fate: fc.constantFrom("todo", "todo", "todo", "todo", "renumbered", "doing", "done", "blocked"),
});

test("reading only the tasks that fit gives the same screen as reading them all", async () => {
  const { box, repo } = boardSandbox();
  const withoutAges = (screen) => screen.replace(/ +\d+m?s\b/g, "");
  const isSame = async (tasks, lines) => {
    const context = new Context(
      await box.workspace(repo, { env: { WAYSIGN_BOARD: box.folder("board") } }),
      {},
    );
    const { board, agent } = context;
    for (const [index, { priority, needs, fate }] of tasks.entries()) {
      const after = needs === null || index === 0 ? [] : [1 + (needs % index)];
      const { number } = addNamedTask(board, agent, { title: `Task ${index}`, priority, after }).task;
      if (fate === "doing" || fate === "done") claimTask(board, agent, number);
      if (fate === "done") finishTask(board, number, { agent, reason: "works" });
      if (fate === "blocked") updateTask(board, number, { agent, to: "blocked", reason: "no key" });
      if (fate === "renumbered") board.run("UPDATE tasks SET filed_as = 999 WHERE number = ?", number);
    }
    const { status, unlisted } = await readScreen(context, lines);
    const whole = renderStatus(await readStatus(context), { lines, reader: "person" });
    expect(withoutAges(renderStatus(status, { lines, reader: "person", unlisted }))).toBe(withoutAges(whole));
  };
  const boards = fc.array(task, { maxLength: 80, size: "max" });
  await fc.assert(fc.asyncProperty(boards, fc.integer({ min: 1, max: 30 }), isSame), { numRuns: 25 });
});
