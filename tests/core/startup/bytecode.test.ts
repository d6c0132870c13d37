import { isAscii } from "node:buffer";
import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { CLI_PATH } from "../../../src/core/package.ts";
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
  // The first call has parsed the settings, and so was of another kind.
  await add("Invoices");
  const made = inodes();
  await add("Coupons");
  expect([made.length > 1, inodes()]).toEqual([true, made]);
});

test("a failure's code is saved too, though earlier hooks had loaded it and run none of it", async () => {
  const { box, repo } = boardSandbox();
  const home = box.env.WAYSIGN_HOME;
  dropBytecode(home);
  const host = new FakeHost(box, repo);
  const bytesAfter = async (command) => {
    await host.bash(command);
    return filesIn(join(home, "bytecode")).reduce((bytes, file) => bytes + statSync(file).size, 0);
  };
  await host.fire("SessionStart");
  const quiet = await bytesAfter("true");
  expect(await bytesAfter(`node -e 'require("shop-sdk")'`)).toBeGreaterThan(quiet + 100_000);
});

test("bytecode is saved again after an hour, with the branches that a later call takes", async () => {
  const { box, add } = boardSandbox();
  const home = box.env.WAYSIGN_HOME;
  dropBytecode(home);
  await add("Refunds");
  const made = bytecodeInodes(home);
  const earlier = new Date(Date.now() - 61 * 60_000);
  for (const file of filesIn(join(home, "bytecode"))) utimesSync(file, earlier, earlier);
  await add("Coupons");
  expect(bytecodeInodes(home).filter((inode, index) => inode === made[index])).toEqual([]);
});

test.each([["claim --next"], ["status"]])(
  "`%s` loads little code, and all of it is ASCII",
  async (command) => {
    const { box, repo, add } = boardSandbox();
    await add("Refunds");
    dropBytecode(box.env.WAYSIGN_HOME);
    await box.json(repo, command.split(" "));
    const code = filesIn(join(box.env.WAYSIGN_HOME, "bytecode"))
      .filter((file) => file.endsWith(".v8"))
      .map((file) => readFileSync(join(dirname(CLI_PATH), basename(file, ".v8"))));
    expect(code.length).toBeGreaterThan(1);
    expect(code.filter((chunk) => !isAscii(chunk))).toEqual([]);
    expect(Buffer.concat(code).length).toBeLessThan(455_000);
  },
);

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
