import { describe, expect, test } from "vitest";
import { bead, jsonLines, orderOf, read } from "./support.ts";

const column = (source, field) => read(source).tasks.map((task) => task[field]);

describe("beads", () => {
  test("statuses, priorities, texts and the outside reference are kept", () => {
    const source = jsonLines(
      bead("s-1", { priority: 0, description: "Why", design: "How", labels: ["api"], external_ref: "gh-9" }),
      bead("s-2", { priority: 1, status: "in_progress" }),
      bead("s-3", { status: "closed", close_reason: "Done" }),
      bead("s-4", { priority: 3, status: "closed", close_reason: "Duplicate of s-1" }),
      bead("s-5", { priority: 4, defer_until: "2026-04-01T00:00:00.123456789+01:00" }),
      bead("s-6", { defer_until: "2026-02-01T00:00:00Z" }),
      bead("s-7", { status: "triage" }),
    );
    expect(column(source, "status")).toEqual([
      "todo",
      "doing",
      "done",
      "cancelled",
      "deferred",
      "todo",
      "blocked",
    ]);
    expect(column(source, "priority").slice(0, 5)).toEqual(["urgent", "high", "normal", "low", "low"]);
    expect(read(source).tasks[0]).toMatchObject({
      description: "Why\n\nDesign:\nHow\n\nLabels:\napi",
      issue: "gh-9",
    });
    expect(read(source).skipped).toMatchObject([{ what: 'The status "triage" of 1 task' }]);
  });

  test("an epic waits for its children, they for what blocks it, and nothing for a related issue", () => {
    const related = { dependencies: [{ depends_on_id: "s-1", type: "related" }] };
    const issues = [
      bead("s-1"),
      bead("s-2", { after: ["s-1"] }),
      bead("s-2.1", { parent: "s-2" }),
      bead("s-3", related),
    ];
    const expected = { "s-1": "", "s-2": "s-1 s-2.1", "s-2.1": "s-1", "s-3": "" };
    expect(orderOf(jsonLines(...issues))).toEqual(expected);
    expect(orderOf(JSON.stringify(issues, null, 2))).toEqual(expected);
    expect(orderOf(issues.map((one) => JSON.stringify(one, null, 2)).join("\r\n"))).toEqual(expected);
  });

  test("what is not work is counted, and of two versions the later is read", () => {
    const { tasks, skipped } = read(
      jsonLines(
        bead("s-1", { title: "New", updated_at: "2026-02-02T00:00:00Z" }),
        bead("s-1", { title: "Old", updated_at: "2026-02-01T00:00:00Z" }),
        bead("s-2", { status: "tombstone" }),
        { _type: "memory", key: "a", value: "b" },
      ),
    );
    expect([tasks, skipped]).toMatchObject([[{ title: "New" }], [{ what: "2 records" }]]);
  });
});

describe("Task Master", () => {
  const task = (id, fields) => ({ id, title: `Task ${id}`, status: "pending", dependencies: [], ...fields });
  const subtasks = [
    task(1),
    task(2, { dependencies: [1, 2] }),
    task(3, { dependencies: ["3.2"], priority: "low" }),
  ];
  const tasks = [
    task(1, { status: "review" }),
    task(2),
    task(3, { dependencies: ["1"], priority: "high", subtasks }),
  ];

  test("a subtask's number names a sibling, or else a task", () => {
    const source = JSON.stringify({ tasks });
    expect(orderOf(source)).toEqual({
      1: "",
      2: "",
      3: "1 3.1 3.2 3.3",
      3.1: "1",
      3.2: "1 2 3.1",
      3.3: "1 3.2",
    });
    expect(column(source, "priority")).toEqual(["normal", "normal", "high", "high", "high", "low"]);
  });

  test("each tag has ids of its own, and one can be picked", () => {
    const source = JSON.stringify({
      master: { tasks: [task(1)] },
      pay: { tasks: [task(1), task(2, { dependencies: [1] })] },
    });
    expect(orderOf(source)).toEqual({ 1: "", "pay/1": "", "pay/2": "pay/1" });
    expect(read(source, { tag: "pay" }).tasks).toHaveLength(2);
    expect(() => read(source, { tag: "other" })).toThrow("no such tag");
    expect(() => read("a title", { tag: "pay" })).toThrow("Only a file of Task Master");
  });

  test("the open subtasks of a deferred task are deferred", () => {
    const source = JSON.stringify({
      tasks: [task(1, { status: "deferred", subtasks: [task(1, { status: "done" }), task(2)] })],
    });
    expect(column(source, "status")).toEqual(["deferred", "done", "deferred"]);
  });
});

describe("GitHub issues", () => {
  const link = (number, repository = "shop/api") => ({
    number,
    url: `https://github.com/${repository}/issues/${number}`,
  });
  const issue = (number, fields) => ({ ...link(number), title: `Issue ${number}`, state: "OPEN", ...fields });
  const labels = (...names) => names.map((name) => ({ name }));

  test("the oldest comes first, with its state, its labels' meaning and its address", () => {
    const source = JSON.stringify([
      issue(10, { labels: labels("bug", "priority: high", "status/blocked") }),
      issue(3, { state: "CLOSED", stateReason: "NOT_PLANNED", labels: labels("P0") }),
      issue(2, { state: "CLOSED", stateReason: "COMPLETED", labels: labels("in progress") }),
    ]);
    expect(read(source).tasks).toMatchObject([
      { id: "#2", status: "done", priority: "normal", issue: link(2).url },
      { id: "#3", status: "cancelled", priority: "urgent" },
      { id: "#10", status: "blocked", priority: "high" },
    ]);
  });

  test("relations count from either end and from the text, but not another repository's numbers", () => {
    const source = JSON.stringify([
      issue(1, { blocking: { nodes: [link(2)], totalCount: 1 } }),
      issue(2, { blockedBy: { nodes: [link(3, "shop/web")], totalCount: 1 } }),
      issue(3, { body: "See #4.\r\n\r\n**Blocked by:** #1, #2", parent: link(4) }),
      issue(4, { subIssues: { nodes: [link(1)] } }),
    ]);
    expect(orderOf(source)).toEqual({ "#1": "", "#2": "#1", "#3": "#1 #2", "#4": "#1 #3" });
  });

  test("a field that was not asked for says nothing", () => {
    const [task] = read('[{"number": 1, "title": "Refunds"}]').tasks;
    expect(JSON.parse(JSON.stringify(task))).toEqual({ id: "#1", title: "Refunds" });
  });
});

describe("Backlog.md", () => {
  const file = (folder, id, head = "status: To Do", body = "") => ({
    path: `/shop/backlog/${folder}/${id}.md`,
    text: `---\nid: ${id}\ntitle: 'Do: ${id}'\nassignee: @ann\n${head}\n---\n${body}`,
  });

  test("a task file's checkboxes are its description", () => {
    const body = "<!-- AC:BEGIN -->\n- [ ] #1 Has a test\n<!-- AC:END -->\n";
    const head = "status: In Progress\npriority: high\nreferences:\n  - src/a.ts\n  - https://example.com/1";
    expect(read(file("tasks", "task-07", head, body))).toMatchObject({
      title: "/shop/backlog/",
      tasks: [
        {
          id: "TASK-7",
          title: "Do: task-07",
          status: "doing",
          priority: "high",
          issue: "https://example.com/1",
          description: "- [ ] #1 Has a test",
        },
      ],
    });
  });

  test("a folder's tasks name each other in several ways, and the archived ones are cancelled", () => {
    const files = [
      file("archive/tasks", "BACK-1"),
      file("drafts", "DRAFT-1", "status: Draft"),
      file("tasks", "BACK-2", "status: Done\ndependencies:"),
      file("tasks", "BACK-3", "status: To Do\ndependencies: [task-1, 2]"),
      file("tasks", "BACK-3.1", "status: To Do\nparent_task_id: back-03"),
      { path: "/shop/backlog/tasks/readme.md", text: "# Tasks" },
    ];
    expect(column({ files }, "status")).toEqual(["cancelled", "done", "todo", "todo", "deferred"]);
    expect(orderOf({ files })).toMatchObject({ "BACK-3": "BACK-1 BACK-2 BACK-3.1" });
    expect(read({ files }).skipped).toMatchObject([{ what: "readme.md" }]);
  });

  test("its JSON and its board are read, with a note of what they lack", () => {
    const tasks = [
      { id: "TASK-1", title: "Model | table", status: "Done" },
      { id: "TASK-1.1", title: "Index", status: "To Do", parentTaskId: "TASK-1" },
    ];
    const board = `# Kanban Board Export (powered by Backlog.md)

| To Do | Done |
| --- | --- |
| └─ **TASK-1.1** - Index | **TASK-1** - Model \\| table [@ann]<br>*#api* |\n`;
    for (const source of [JSON.stringify({ schemaVersion: 1, kind: "task-list", tasks }), board]) {
      expect(read(source)).toMatchObject({
        tasks: [
          { title: "Model | table", status: "done" },
          { status: "todo", parentId: "TASK-1" },
        ],
        skipped: [{ why: expect.stringContaining("Import the `backlog` folder") }],
      });
    }
  });
});
