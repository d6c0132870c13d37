import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bytecodeInodes, dropBytecode } from "../../support/bytecode.ts";
import { FakeHost } from "../../support/host.ts";
import { boardSandbox } from "../../support/sandbox.ts";
import { filesIn } from "../../support/scratch.ts";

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

test.each([7, 4001])(
  "bytecode with a wrong byte in every %i is made again, and stops nothing",
  async (step) => {
    const { box, repo, add } = boardSandbox();
    const home = box.env.WAYSIGN_HOME;
    dropBytecode(home);
    async function use() {
      await add("Refunds");
      expect(await new FakeHost(box, repo).fire("SessionStart")).toContain("you are agent");
      return new Map(filesIn(join(home, "bytecode")).map((file) => [file, readFileSync(file)]));
    }
    const made = [...(await use())].filter(([file]) => file.endsWith(".v8"));
    for (const [file, bytes] of made) {
      // Past the header, which V8 has always checked.
      for (let at = 100; at < bytes.length; at += step) bytes[at] ^= 0x10;
      writeFileSync(file, bytes);
    }
    const after = await use();
    expect([made.length > 2, made.filter(([file, bytes]) => after.get(file).equals(bytes))]).toEqual([
      true,
      [],
    ]);
  },
);
