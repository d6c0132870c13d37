import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bytecodeInodes, dropBytecode } from "../support/bytecode.ts";
import { boardSandbox } from "../support/sandbox.ts";

test.each([
  ["without settings", {}],
  [
    "with a pattern to redact, which changes a flag of V8's",
    { ".waysign.yaml": "redact:\n  patterns: ACME-\\d+\n" },
  ],
])("the CLI makes its bytecode once %s", async (_, files) => {
  const { box, add } = boardSandbox(files);
  dropBytecode(box.env.WAYSIGN_HOME);
  const inodes = () => bytecodeInodes(box.env.WAYSIGN_HOME);
  await add("Refunds");
  const made = inodes();
  await add("Coupons");
  expect([made.length > 1, inodes()]).toEqual([true, made]);
});

test("the CLI makes no data folder for it", async () => {
  const { box, repo } = boardSandbox();
  rmSync(box.env.WAYSIGN_HOME, { recursive: true });
  await box.json(repo, ["version"]);
  expect(readdirSync(join(box.env.WAYSIGN_HOME, ".."))).toEqual([]);
});
