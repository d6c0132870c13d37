import { expect, test } from "vitest";
import { analyse } from "../../src/fingerprint/analyse.ts";
import { classify } from "../../src/fingerprint/classification/classify.ts";
import { foldersOf } from "../../src/fingerprint/classification/folders.ts";
import { parseCommand } from "../../src/fingerprint/classification/shell.ts";
import { FOLDER_DEPTH_MAX } from "../../src/fingerprint/limits.ts";
import { missingFrom } from "../../src/fixes/learning/commands/command-words.ts";
import { failingRunOf } from "../../src/fixes/learning/commands/failing-run.ts";
import { readShellLine } from "../../src/fixes/learning/commands/shell-line.ts";
import { cpuMsOf, redact } from "./support.ts";

const PLACE = { worktree: "/srv/shop", cwd: "/srv/shop", redact };

// At this length, work that is quadratic takes ten seconds or more.
test.each(["cd a; ", "pushd a; ", "make && ", "<<a\n", '\\"'])(
  "a long line of %j is read in linear time",
  (part) => {
    const command = part.repeat(200_000 / part.length);
    expect(cpuMsOf(() => classify(readShellLine(command, PLACE), 0, ""))).toBeLessThan(5000);
  },
);

test.each(["a", "a#"])(
  "a long word of %j in a failure's output is searched for packages in linear time",
  (part) => {
    const command = "npm test";
    const failure = analyse({ command, output: "Error: the tests broke", exitCode: 1 }, redact);
    const output = `${part.repeat(200_000)}\nshop#build: command finished with error`;
    const read = () => failingRunOf(readShellLine(command, PLACE), failure, output);
    expect(cpuMsOf(() => expect(read().packages).toHaveLength(1))).toBeLessThan(1000);
  },
);

test("two long commands are compared in linear time", () => {
  const flags = Array.from({ length: 10_000 }, (_, index) => `--flag-${index}`);
  expect(cpuMsOf(() => expect(missingFrom(flags, [...flags, "-k"])).toEqual(["-k"]))).toBeLessThan(1000);
});

test("a cd is followed as deep as folders go, and out again", () => {
  const folders = foldersOf(parseCommand(`${"cd a; ".repeat(100)}cd /srv; cd shop`), "/srv");
  expect(folders[2]).toBe("/srv/a/a/a");
  expect(folders[99]?.split("/")).toHaveLength(FOLDER_DEPTH_MAX);
  expect(folders.at(-1)).toBe("/srv/shop");
});

test("each here-document goes to its step, and a shift opens none", () => {
  const steps = parseCommand("echo '1<<n'\ncat <<A\nrm x\nA\npsql <<-'B'\n\tA\n\tB\nmake");
  expect(steps.map(({ program, input }) => [program, input])).toEqual([
    ["echo", undefined],
    ["cat", "rm x\n"],
    ["psql", "\tA\n"],
    ["make", undefined],
  ]);
});
