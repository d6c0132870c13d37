import fc from "fast-check";
import { expect, test } from "vitest";
import { erasedTask, isAboutAny, lineKey } from "../../coord/tasks/erasure.ts";
import { fieldsAfter, isRefused, LINE_KINDS, replayLog } from "../../coord/tasks/log.ts";
import { TASK_STATUSES } from "../../coord/tasks/task.ts";

const status = fc.constantFrom(...TASK_STATUSES);
const step = fc.record({
  kind: fc.constantFrom(...LINE_KINDS.filter((kind) => kind !== "added")),
  from: status,
  to: status,
  edited: fc.subarray(["title", "description", "issue"]),
  isErased: fc.boolean(),
});

/** Each text says whether the line that wrote it is to be erased. */
function taskOf(steps) {
  const word = (index) => `${steps[index].isErased ? "secret" : "kept"}-${index}-`;
  const log = steps.map(({ kind, from, to, edited }, index) => ({
    ...{
      id: `l${index}`,
      atMs: index,
      kind: index === 0 ? "added" : kind,
      from,
      to,
      agentId: "a",
      fence: index,
    },
    ...{ reason: word(index), branch: word(index), worktree: word(index), uncommitted: [word(index)] },
    edit:
      index > 0 && kind === "edited" ? Object.fromEntries(edited.map((name) => [name, word(index)])) : null,
  }));
  const fields = fieldsAfter({ title: word(0), description: word(0), issue: word(0) }, log);
  return { head: { uid: "u", number: 1, filedAs: null, fileName: word(0), fields }, log };
}

test("erasing lines removes exactly what they wrote, and the log still means the same", () => {
  fc.assert(
    fc.property(fc.array(step, { minLength: 1 }), (steps) => {
      const before = taskOf(steps);
      const keys = steps.flatMap(({ isErased }, index) => (isErased ? lineKey("u", `l${index}`) : []));
      const forgotten = { has: (id) => keys.includes(id) };
      const after = erasedTask(before.head, before.log, forgotten);
      const kept = (task) => JSON.stringify(task).match(/kept-\d+-/g);
      expect(JSON.stringify(after)).not.toContain("secret");
      expect(kept(after)).toEqual(kept(before));
      expect(replayLog(after.log)).toEqual(replayLog(before.log));
      expect(after.log.map(isRefused)).toEqual(before.log.map(isRefused));
      expect(fieldsAfter(after.head.fields, after.log)).toEqual(after.head.fields);
      expect(erasedTask(after.head, after.log, forgotten)).toEqual(after);
    }),
  );
});

test.each([
  ["See T-001.", true],
  ["See T-0011, and T-002", false],
  ['I have assigned it: "Tests"', true],
  ["Tests pass", false],
  ["Starting on Rotate the key", true],
])("%j is about a forgotten task: %j", (text, expected) => {
  const isAbout = isAboutAny([
    { uid: "a", number: 1, title: "Tests", isWhole: true },
    { uid: "b", number: 2, title: "Rotate the key", isWhole: false },
  ]);
  expect(isAbout({ text, taskUid: null })).toBe(expected);
});
