import fc from "fast-check";
import { expect, test } from "vitest";
import { cycleTest } from "../../../../src/work/tasks/import/merging/cycles.ts";
import { orderTasks } from "../../../../src/work/tasks/import/merging/prerequisites.ts";
import { orderOf, read } from "./support.ts";

const range = (count) => Array.from({ length: count }, (_, index) => index);

function reachable(graph, from) {
  const found = new Set(graph.get(from));
  for (const node of found) for (const next of graph.get(node)) found.add(next);
  return found;
}

test("a link is on a cycle if its end leads back to its start", () => {
  const graphs = fc.array(fc.array(fc.nat(7), { maxLength: 3 }), { minLength: 8, maxLength: 8 });
  fc.assert(
    fc.property(graphs, (targets) => {
      const graph = new Map(targets.entries());
      const isOnCycle = cycleTest(graph);
      for (const [from, all] of graph)
        for (const to of all) expect(isOnCycle(from, to)).toBe(reachable(graph, to).has(from));
    }),
  );
});

test("a cycle and an unknown id cost one link each, and are named", () => {
  const source = "- [ ] T001 A (depends on T002)\n- [ ] T002 B (depends on T001, T009)";
  expect(orderOf(source)).toEqual({ T001: "", T002: "T001" });
  expect(orderTasks(read(source).tasks).skipped).toEqual([
    { what: "T002 after T009", why: "the plan has no T009" },
    { what: "T001 after T002", why: "that would make a cycle" },
  ]);
});

test("what a plan states goes before the order of its phases", () => {
  const source =
    "## Phase 1\n- [ ] T001 A (depends on T003)\n- [ ] T002 B\n## Phase 2\n- [ ] T003 C\n- [ ] T004 D";
  expect(orderOf(source)).toEqual({ T001: "T003", T002: "", T003: "T002", T004: "T001 T002" });
});

test("any plan comes out without a cycle, and loses no stated link without naming it", () => {
  const [id, phases] = [fc.nat(7).map(String), range(3).map((n) => ({ title: `Phase ${n}` }))];
  const task = fc.record({
    after: fc.array(id, { maxLength: 2 }),
    parentId: fc.option(id),
    phase: fc.constantFrom(...phases),
  });
  fc.assert(
    fc.property(fc.array(task, { maxLength: 8 }), (drafts) => {
      const tasks = drafts.map((draft, index) => ({ ...draft, id: String(index), title: "a" }));
      const { needs, skipped } = orderTasks(tasks);
      for (const one of tasks) {
        expect(reachable(needs, one).has(one)).toBe(false);
        for (const other of one.after)
          expect(needs.get(one).has(tasks[other])).toBe(
            !skipped.some(({ what }) => what === `${one.id} after ${other}`),
          );
      }
    }),
  );
});

test.each([[[25, 25]], [[26, 26]], [[100, 1]], [[101, 1]], [[3000, 3000]]])(
  "phases of %j tasks go in order, within the bounds",
  (sizes) => {
    const [first, second] = sizes.map((size, n) => {
      const phase = { title: `Phase ${n}` };
      return range(size).map((index) => ({ title: `${n}.${index}`, phase }));
    });
    const { needs } = orderTasks([...first, ...second]);
    const counts = [...needs.values()].map(({ size }) => size);
    expect(Math.max(...counts)).toBeLessThanOrEqual(100);
    expect(counts.reduce((sum, count) => sum + count)).toBeLessThanOrEqual(25 * needs.size);
    const before = reachable(needs, second.at(-1));
    expect(first.every((task) => before.has(task))).toBe(true);
    expect(new Set([...needs.keys()].map(({ title }) => title)).size).toBe(needs.size);
  },
);

test("a chain as long as the largest plan does not overflow the stack", () => {
  const tasks = range(10_000).map((n) => ({ id: `${n}`, title: "a", after: [`${(n + 1) % 10_000}`] }));
  expect(orderTasks(tasks).needs.size).toBe(10_000);
});
