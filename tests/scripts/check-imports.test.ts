import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { scratchFolder, writeFiles } from "../support/scratch.ts";

function check(files) {
  const root = scratchFolder();
  writeFiles(root, files);
  return spawnSync(process.execPath, [".scripts/check-imports.mjs", root], { encoding: "utf8" });
}

test("imports may point down", () => {
  expect(check({ "src/cli/main.ts": 'import "../base/a.ts";\nimport { b } from "./b.ts";' }).status).toBe(0);
});

test.each([
  ["coord/board.ts", 'import type { A } from "../src/base/a.ts";', "coord must not import src/base"],
  ["hooks/claude/adapter.ts", 'export { a } from "../../coord/a.ts";', "hooks must not import coord"],
  ["src/memory/a.ts", 'await import("../cli/main.ts");', "src/memory must not import src/cli"],
  ["src/novelty/a.ts", "", "src/novelty has no layer"],
])("%s with %j is refused", (path, source, message) => {
  expect(check({ [path]: source })).toMatchObject({ status: 1, stdout: expect.stringContaining(message) });
});
