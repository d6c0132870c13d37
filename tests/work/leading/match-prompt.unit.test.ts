import fc from "fast-check";
import { expect, test } from "vitest";
import { taskAskedFor } from "../../../src/work/leading/match-prompt.ts";
import "../../support/seed.ts";

const TASKS = [
  "Add key rotation to the signer",
  "Export invoices as PDF",
  "Export invoices as CSV",
  "Refunds",
  "Rate-limit the login route",
  "Move the nightly stock report from cron to the job queue",
  "支持订单退款",
].map((title, index) => ({ number: index + 1, title }));

test.each([
  ["Please rotate the signer's keys, with tests", 1],
  ["can you export the invoices to pdf", 2],
  ["Implement refunds", 4],
  ["We need rate limiting on the login route.", 5],
  ["Get the nightly stock report off cron and into the job queue", 6],
  ["请实现支持订单退款的功能", 7],
  ["Do t-003 next", 3],
])("%j asks for task %i", (prompt, number) => {
  expect(taskAskedFor(prompt, TASKS)?.number).toBe(number);
});

test.each([
  "Why is the build so slow?",
  "Export the invoices",
  "Export invoices as PDF and CSV",
  "The mail about refunds has a typo",
  "Add a key to the settings",
  "T-999: export invoices as PDF",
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
