import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connect } from "../../../support/mcp.ts";
import { boardSandbox } from "../../../support/sandbox.ts";
import { writeFiles } from "../../../support/scratch.ts";

const PLAN = "# Refunds\n- [ ] T001 Model\n- [ ] T002 Route (depends on T001)\n- [ ] T003 Mail\n";

test("a dry run shows what the import then does, and changes nothing", async () => {
  const { box, repo } = boardSandbox({ "plan.md": PLAN });
  const trial = await box.json(repo, ["task", "import", "plan.md", "--dry-run"]);
  expect(await box.json(repo, ["status"])).toMatchObject({ tasks: [], agents: [] });
  expect(await box.json(repo, ["task", "import", "plan.md"])).toEqual({ ...trial, dry_run: false });
  expect(trial.tasks[1]).toMatchObject({ id: "T-002", waits_for: ["T-001"], issue: "T002 in plan.md" });
});

test("a plan is known from another worktree and in UTF-16, and each kind of change is named", async () => {
  const { box, repo } = boardSandbox({ "docs/plan.md": PLAN });
  await box.json(repo, ["task", "import", "docs/plan.md"]);
  const tree = box.worktree(repo, "pay");
  const edited = PLAN.replace("[ ]", "[x]").replace("T003 Mail", "T004 Page (depends on T009)");
  writeFileSync(join(tree, "docs/plan.md"), `\ufeff${edited.replaceAll("\n", "\r\n")}`, "utf16le");
  const { stdout } = await box.cli(join(tree, "docs"), ["task", "import", "plan.md"]);
  expect(stdout).toMatch(/^Added 1 task, updated 1 and left 1 unchanged/);
  expect(stdout).toMatch(
    /T-004 +todo +Page.*Updated:.*T-001 +Model +status.*the plan has no T009.*still open.*T-003/s,
  );
});

test("a Backlog.md folder and one of its files are one plan", async () => {
  const task = (id, status, more = "") =>
    `---\nid: task-${id}\ntitle: Part ${id}\nstatus: ${status}\n${more}---\n`;
  const { box, repo } = boardSandbox({
    "backlog/tasks/task-1 - Part.md": task(1, "To Do"),
    "backlog/tasks/task-2 - Part.md": task(2, "To Do", "dependencies: [task-1]\n"),
  });
  await box.json(repo, ["task", "import", "backlog"]);
  writeFiles(repo, { "backlog/tasks/task-2 - Part.md": task(2, "Blocked", "dependencies: [task-1]\n") });
  expect(await box.json(repo, ["task", "import", "backlog/tasks/task-2 - Part.md"])).toMatchObject({
    tasks: [],
    existing: [{ id: "T-002", status: "blocked", after: ["T-001"], changes: ["status"] }],
  });
});

test("a file that is no plan is refused with the cause", async () => {
  const { box, repo } = boardSandbox({ "package.json": '{\n  "name": "shop"\n}\n' });
  const { error } = await box.json(repo, ["task", "import", "package.json"], { exit: 2 });
  expect(error).toMatchObject({ code: "bad_input", message: expect.stringContaining("This is JSON") });
});

test("an agent updates a file's plan over MCP", async () => {
  const { box, repo } = boardSandbox({ "plan.md": PLAN });
  await box.json(repo, ["task", "import", "plan.md"]);
  const { call } = await connect(box, repo, { flags: ["--tools", "tasks"] });
  const plan = PLAN.replace("Model", "Tables").replace("Mail", "Receipts");
  expect(await call("task_import", { plan, name: "plan.md", dry_run: true })).toMatch(
    /^Would add 0 tasks, update 2/,
  );
  expect(await call("task_import", { plan, name: "plan.md" })).toMatch(/^Added 0 tasks, updated 2/);
});
