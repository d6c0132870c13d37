import fc from "fast-check";
import { expect, test } from "vitest";
import { tasksAskedFor } from "../../../src/work/leading/match-prompt.ts";
import "../../support/seed.ts";

const ISSUES = ["https://git.example/shop/issues/41", "T001 in a.md", "T001 in b.md", "T002 in b.md"];
const TASKS = [
  "Add key rotation to the signer",
  "Export invoices as PDF",
  "Export invoices as CSV",
  "Refunds",
  "Rate-limit the login route",
  "Move the nightly stock report from cron to the job queue",
  "支持订单退款",
  "Create User model in src/models/user.py",
].map((title, index) => ({ number: index + 1, title, issue: ISSUES[index] ?? null }));

const taskAskedFor = (prompt, tasks) => tasksAskedFor(prompt, tasks)[0];

test.each([
  ["Please rotate the signer's keys, with tests", 1],
  ["can you export the invoices to pdf", 2],
  ["Implement refunds", 4],
  ["We need rate limiting on the login route.", 5],
  ["Get the nightly stock report off cron and into the job queue", 6],
  ["请实现支持订单退款的功能", 7],
  ["Do t-003 next", 3],
  ["Do T002", 4],
  ["Have a go at #41", 1],
  ["Create the user model", 8],
])("%j asks for task %i", (prompt, number) => {
  expect(taskAskedFor(prompt, TASKS)?.number).toBe(number);
});

test.each([
  "Why is the build so slow?",
  "Export the invoices",
  "Export invoices as PDF and CSV",
  "The mail about refunds has a typo",
  "Add a key to the settings",
  "Do T001",
  "Is the login route rate limited?",
  "Add key rotation to the gateway",
  "Add a user page to the admin model",
  `The key is wrong. ${"Some other words follow here. ".repeat(5)} Log rotation works. ${"And more words. ".repeat(5)} Ask the signer.`,
])("%j asks for none", (prompt) => {
  expect(taskAskedFor(prompt, TASKS)).toBeUndefined();
});

test("a title that a prompt repeats is found among other words, and in any order of the tasks", () => {
  const filler = fc.array(fc.constantFrom("today", "please", "with", "tests", "quickly", "\n", ","), {
    maxLength: 12,
  });
  const task = fc.constantFrom(...TASKS.filter(({ title }) => title !== "Refunds"));
  const order = fc.shuffledSubarray(TASKS, { minLength: TASKS.length });
  fc.assert(
    fc.property(filler, task, filler, order, (before, asked, after, tasks) => {
      expect(taskAskedFor([...before, asked.title, ...after].join(" "), tasks)).toBe(asked);
    }),
  );
});

test("each task that a prompt names by its id is found", () => {
  expect(tasksAskedFor("Do T-001, T-999 and T-003", TASKS).map(({ number }) => number)).toEqual([1, 3]);
});
