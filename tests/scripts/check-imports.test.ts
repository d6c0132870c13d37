import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { scratchFolder, writeFiles } from "../support/scratch.ts";

function check(files) {
  const root = scratchFolder();
  writeFiles(root, files);
  return spawnSync(process.execPath, [".scripts/check-imports.mjs", root], { encoding: "utf8" });
}

test("imports may point down", () => {
  const source = 'import "../core/a.ts";\nimport { b } from "./b.ts";';
  expect(check({ "src/surfaces/main.ts": source }).status).toBe(0);
});

test("folders of one room must not import each other, even by way of a third", () => {
  const files = {
    "src/work/mail/send.ts": 'import "../tasks/find.ts";',
    "src/work/tasks/claim.ts": 'import "../radar/scan.ts";',
  };
  expect(check(files).status).toBe(0);
  expect(
    check({ ...files, "src/work/radar/tell.ts": 'import type { A } from "../mail/a.ts";' }),
  ).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("src/work/radar imports src/work/mail, which leads back to it"),
  });
});

test.each([
  ["coord/board.ts", 'import type { A } from "../src/core/a.ts";', "coord must not import src/core"],
  ["hooks/claude/adapter.ts", 'export { a } from "../../coord/a.ts";', "hooks must not import coord"],
  ["src/fixes/a.ts", 'await import("../surfaces/main.ts");', "src/fixes must not import src/surfaces"],
  ["src/novelty/a.ts", "", "src/novelty is no room"],
])("%s with %j is refused", (path, source, message) => {
  expect(check({ [path]: source })).toMatchObject({ status: 1, stdout: expect.stringContaining(message) });
});
