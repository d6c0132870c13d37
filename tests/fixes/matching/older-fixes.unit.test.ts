// Fixes of event format 1, which hold all that happened between a failure and its pass.
import { expect, test } from "vitest";
import { analyse } from "../../../src/fingerprint/analyse.ts";
import { trimOlderFix } from "../../../src/fixes/matching/older-fixes.ts";

const output = "TypeError: cart.items is not iterable\n    at total (src/cart.js:4:11)";
const failure = analyse({ command: "npm test", output, exitCode: 1 }, (text) => text);
const worktree = { isTracked: (path) => path.startsWith("src/") };
const hunk = (path, line) => `--- a/${path}\n+++ b/${path}\n@@ -1,0 +1,1 @@\n+${line}`;

function olderFix(files, commands, more = {}) {
  const diff = Object.entries(files).map(([path, line]) => hunk(path, line));
  const change = { files: Object.keys(files), commands, diff: diff.join("\n"), marks: [], deadEnds: [] };
  return { origin: "observed", text: `Ran ${commands}`, sighting: { failure }, change, ...more };
}

const FILES = { "src/cart.js": "items ??= [];", "src/mail.js": "// half done", "customers.csv": "Ada,1" };
const COMMANDS = ["terraform apply -auto-approve", "kill 16681", "npm ci"];

test("an agent gets only the part that fixed the failure", () => {
  const { change, text } = trimOlderFix(olderFix(FILES, COMMANDS), worktree);
  expect(change).toMatchObject({ files: ["src/cart.js"], commands: ["npm ci"] });
  expect([text, change.diff]).toEqual([
    "Changed src/cart.js\nRan `npm ci`",
    hunk("src/cart.js", "items ??= [];"),
  ]);
});

test("a fix with no relevant part is not offered", () => {
  expect(trimOlderFix(olderFix({ "customers.csv": "Ada,1" }, ["kill 16681"]), worktree)).toBeUndefined();
});

test("a fix that a person has approved is offered whole", () => {
  const approved = olderFix(FILES, COMMANDS, { approved: true });
  expect(trimOlderFix(approved, worktree)).toBe(approved);
});
