import fc from "fast-check";
import { expect, test } from "vitest";
import { closingQuestion } from "../../../src/work/needs/closing-question.ts";
import "../../support/seed.ts";

test.each([
  ["The route is in. Should refunds be partial?", "Should refunds be partial?"],
  ["Done.\n\n**Which database do you want?**", "Which database do you want?"],
  [
    "Which one do you prefer?\n\n1. Cents\n2. Decimals\n\nI would take cents.",
    "Which one do you prefer? | Cents | Decimals",
  ],
  [
    "Keep the old route?\n\n- Yes: nothing breaks\n- No: less code",
    "Keep the old route? | Yes: nothing breaks | No: less code",
  ],
  ["Two things are open:\n1. Should I keep v1?\n2. Is Redis there?", "Should I keep v1? Is Redis there?"],
  ["Shall I run this?\n\n```sh\nnpm run migrate # why?\n```", "Shall I run this?"],
  ["Should it be e.g. cents? That would be safer.", "Should it be e.g. cents?"],
  ["Should I delete `__init__.py` and src/**/*.ts?", "Should I delete `__init__.py` and src/**/*.ts?"],
  ["Restart the server. Tell me when that is done.", "Tell me when that is done."],
  ["It cannot go on. Please confirm the new prices.", "Please confirm the new prices."],
  ["Let me know which of the two you want.", "Let me know which of the two you want."],
  ["路由已完成。要删除旧的优惠券吗？", "要删除旧的优惠券吗？"],
  ["Fertig.\r\n\r\nSoll der Gutschein verfallen?\r\n", "Soll der Gutschein verfallen?"],
])("finds the question in %j", (reply, question) => {
  expect(closingQuestion(reply)).toBe(question);
});

test.each([
  "",
  "All tests pass.",
  "The cache was old. (Who knew?)",
  "- Is it fast? Yes.\n- Is it safe? Yes.",
  "Why did it fail? The cache was old. It is cleared now.",
  "It is done. Is there anything else I can help with?",
  "It is done. Let me know if you want more tests.",
  'The dialog now says "Are you sure?"',
  "It now uses `user?.name` and `a ? b : c`",
  "See https://shop.example/cart?id=7",
  "## What changed?\n\nThe route.",
  "The check is:\n\n```js\nconst sure = ready?\n```",
  "Should I use cents?\n\nThe docs say so.\n\nI changed the model.\n\nAll tests pass.",
])("finds none in %j", (reply) => {
  expect(closingQuestion(reply)).toBeUndefined();
});

test("a question to the person at the very end is found after any reply", () => {
  const word = fc.constantFrom(
    "why?",
    "done.",
    "\n",
    "\n\n",
    "- ",
    "1. ",
    "**",
    "`x?`",
    "# ",
    "you",
    "é",
    " ",
  );
  fc.assert(
    fc.property(fc.array(word, { maxLength: 80 }), (words) => {
      expect(closingQuestion(`${words.join(" ")}\n\nShall I go on?`)).toMatch(/Shall I go on\?$/);
    }),
  );
});
