// Builds a waysign with other fingerprint rules, uses it, and then upgrades to this one.
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { missingModule, Sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/scratch.ts";

/** It wrongly merges all missing modules, and wrongly splits by a time in the message. */
const OLD_RULE = `import { normalise as present } from "./present.ts";
export * from "./present.ts";
export const normalise = (text: string): string =>
  present(text).replace(/module '.*'/, "module") + (/\\d\\d:\\d\\d:\\d\\d/.exec(text)?.[0] ?? "");
`;

function buildWithOldRules(folder) {
  for (const part of [
    "package.json",
    "tsconfig.json",
    ".scripts",
    "bin",
    "src",
    "coord",
    "hooks",
    "migrations",
  ]) {
    cpSync(part, join(folder, part), { recursive: true });
  }
  symlinkSync(resolve("node_modules"), join(folder, "node_modules"));
  renameSync(
    join(folder, "src/fingerprint/normalisation/normalise.ts"),
    join(folder, "src/fingerprint/normalisation/present.ts"),
  );
  writeFiles(folder, {
    "src/fingerprint/normalisation/normalise.ts": OLD_RULE,
    "src/fingerprint/limits.ts": readFileSync("src/fingerprint/limits.ts", "utf8").replace(
      /RULES_VERSION = \d+/,
      "RULES_VERSION = 0",
    ),
  });
  execFileSync(process.execPath, [".scripts/build.mjs"], { cwd: folder });
  return join(folder, "dist/cli/waysign.cjs");
}

test("when the rules change, failures split and merge, each fix stays with its excerpt, and old ids resolve", async () => {
  const box = new Sandbox();
  const repo = box.repo();
  const [oldCli, lagging] = [buildWithOldRules(box.folder("old")), box.clone(repo)];
  async function old(cwd, args, input = "") {
    return JSON.parse(
      (await box.spawn(cwd, [process.execPath, oldCli, ...args, "--json"], { input }).ended).stdout,
    );
  }
  async function learn(output, text) {
    const [fingerprint] = (await old(repo, ["record", "--event", "-"], JSON.stringify({ output })))
      .fingerprints;
    return (await old(repo, ["fix", fingerprint, text])).fix;
  }
  const locked = (time) => `Error: the ledger has been locked since ${time}\n`;
  const [dayjs, zod] = [
    await learn(missingModule("dayjs"), "npm i dayjs"),
    await learn(missingModule("zod"), "npm i zod"),
  ];
  const [early, late] = [
    await learn(locked("09:00:00"), "Unlock it"),
    await learn(locked("17:30:00"), "Wait"),
  ];
  expect([dayjs.fingerprint === zod.fingerprint, early.fingerprint === late.fingerprint]).toEqual([
    true,
    false,
  ]);
  await old(repo, ["feedback", zod.id, "--outcome", "success"]);
  const noisy = await learn("Error: the clock drifted at 08:15:00\n", "Ignore it");
  await old(repo, ["mute", noisy.fingerprint]);
  await old(repo, ["daemon", "stop"]);

  const texts = ({ matches: [first] }) => [first.match, ...first.fixes.map(({ text }) => text).sort()];
  const expectFixesInPlace = async (cwd, env) => {
    const recalled = async (input) => texts(await box.json(cwd, ["recall"], { input, env }));
    expect(await recalled(missingModule("dayjs"))).toEqual(["exact", "npm i dayjs"]);
    expect(await recalled(missingModule("zod"))).toEqual(["exact", "npm i zod"]);
    expect(await recalled(locked("12:00:00"))).toEqual(["exact", "Unlock it", "Wait"]);
  };
  await expectFixesInPlace(repo, { SANDBOX_RUNTIME: "1" });
  await expectFixesInPlace(box.clone(repo), {});

  const shown = async (fingerprint) => (await box.json(repo, ["show", fingerprint])).failure;
  const [split, merged] = [await shown(dayjs.fingerprint), await shown(late.fingerprint)];
  expect(split).toMatchObject({ fixes: [{ id: dayjs.id }], split_into: { length: 1 } });
  expect((await shown(split.split_into[0])).fixes).toMatchObject([{ id: zod.id, trust: 0.6 }]);
  expect(merged).toMatchObject({ occurrences: 2, fingerprint: (await shown(early.fingerprint)).fingerprint });
  expect(await box.json(repo, ["stats"])).toMatchObject({ failures: 4, occurrences: 5, fixes: 5 });
  expect((await box.json(repo, ["search", "zod"])).matches).toMatchObject([{ id: split.split_into[0] }]);
  expect((await box.json(repo, ["fix", early.fingerprint, "Ask finance"])).fix.fingerprint).toBe(
    merged.fingerprint,
  );

  const drifts = ["run", "--", "sh", "-c", "echo 'Error: the clock drifted at 11:11:11'; exit 1"];
  expect((await box.cli(repo, drifts)).stderr, "a mute holds").toBe("");

  // A teammate who has not upgraded still gets the fixes, under the old rules.
  expect(texts(await old(lagging, ["recall"], locked("17:30:00")))).toEqual(["exact", "Wait"]);
});
