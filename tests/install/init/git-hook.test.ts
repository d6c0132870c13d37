import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { desktop, pictureOf, writeProgram } from "../../support/desktop.ts";
import { writeFiles } from "../../support/scratch.ts";

const THEIRS = "their pre-commit ran";
const SHELL = `#!/bin/sh -e\necho "their $(basename "$0") ran" >&2\nexit 0\n`;
const NODE = `#!${process.execPath}\nconsole.error("their", require("path").basename(__filename), "ran")\n`;

/** Each lays out the hooks as its manager does. */
const MANAGERS = {
  "a shell script": ({ repo }) => writeProgram(repo, ".git/hooks/pre-commit", SHELL),
  "a program that reads its own name": ({ repo }) => writeProgram(repo, ".git/hooks/pre-commit", NODE),
  "a program that loads its neighbour": ({ repo }) => {
    writeFiles(repo, { ".git/hooks/checks.js": `console.error("${THEIRS}")` });
    writeProgram(repo, ".git/hooks/pre-commit", `#!${process.execPath}\nrequire("./checks.js")\n`);
  },
  "a link into the repository": ({ repo }) => {
    writeProgram(repo, "scripts/hook", SHELL);
    symlinkSync("../../scripts/hook", join(repo, ".git/hooks/pre-commit"));
  },
  "core.hooksPath": ({ box, repo }) => {
    writeProgram(repo, "hooks/pre-commit", SHELL);
    box.git(repo, "config", "core.hooksPath", "hooks");
  },
  husky: ({ box, repo }) => {
    writeFiles(repo, { ".husky/_/h": "", ".husky/pre-commit": `echo ${THEIRS} >&2\n` });
    writeProgram(repo, ".husky/_/pre-commit", '#!/bin/sh\nsh -e "$(dirname "$0")/../pre-commit"\n');
    box.git(repo, "config", "core.hooksPath", ".husky/_");
  },
  "the pre-commit framework": ({ repo }) =>
    writeProgram(repo, ".git/hooks/pre-commit", `#!/bin/sh\n# hook-impl\n"$0.legacy"\necho ${THEIRS} >&2\n`),
};

async function commit({ box, repo }, path, as = "west") {
  writeFiles(repo, { [path]: as });
  box.git(repo, "add", path);
  return box.spawn(repo, ["git", "commit", "--message", "Change"], { as }).ended;
}

test.each(Object.keys(MANAGERS))("beside %s it warns, stops no commit, and is undone", async (manager) => {
  const place = desktop();
  const { box, repo, init } = place;
  MANAGERS[manager](place);
  const hookFiles = () => Object.entries(pictureOf(repo)).filter(([name]) => /hook|husky/.test(name));
  const before = hookFiles();
  await init("--git-hooks");
  expect((await init("--git-hooks")).changes).toEqual([]);
  await box.json(repo, ["reserve", "src"], { as: "east" });

  const { code, stderr } = await commit(place, "src/pay.ts");
  expect([code, stderr]).toEqual([
    0,
    expect.stringMatching(new RegExp(`"src/pay.ts" is reserved by east.*${THEIRS}`, "s")),
  ]);
  await init("--undo");
  expect(hookFiles()).toEqual(before);
});

test("it says nothing to the holder, or of other files, and a failing hook still stops the commit", async () => {
  const place = desktop();
  await place.init("--git-hooks");
  await place.box.json(place.repo, ["reserve", "src"], { as: "east" });
  expect(await commit(place, "src/pay.ts", "east")).toMatchObject({ code: 0, stderr: "" });
  expect(await commit(place, "README.md")).toMatchObject({ code: 0, stderr: "" });

  writeProgram(place.repo, ".git/hooks/pre-commit", `#!${process.execPath}\nprocess.exit(1)\n`);
  await place.init("--git-hooks");
  expect((await commit(place, "LICENSE")).code).toBe(1);
});

test("a hook that its user has turned off stays off", async () => {
  const { repo, init } = desktop();
  writeFiles(repo, { ".git/hooks/pre-commit": SHELL });
  const { changes, steps } = await init("--git-hooks");
  expect(changes.filter(({ path }) => path.includes("pre-commit"))).toEqual([]);
  expect(steps.at(-1)).toMatchObject({
    text: expect.stringContaining("not executable"),
    lines: ["waysign-hook pre-commit"],
  });
});

test("with hooks turned off through /dev/null it only says what to do", async () => {
  const { box, repo, init } = desktop();
  box.git(repo, "config", "core.hooksPath", "/dev/null");
  expect((await init("--git-hooks")).steps.at(-1).lines).toEqual(["waysign-hook pre-commit"]);
  await init("--undo");
});

test("a line that the team has committed outlives one user's undo", async () => {
  const place = desktop();
  const { box, repo, init } = place;
  MANAGERS["core.hooksPath"](place);
  await init("--git-hooks");
  box.commit(repo);
  await init("--undo");
  expect(box.git(repo, "status", "--porcelain")).toBe("");
  await init("--undo", "--git-hooks");
  expect(box.git(repo, "status", "--porcelain")).toBe("M hooks/pre-commit");
});
