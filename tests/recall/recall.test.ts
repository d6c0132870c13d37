import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { boardSandbox, missingModule, Sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/scratch.ts";

const typeError = (name, line) => `src/${name}.ts(${line},7): error TS2304: Cannot find name '${name}'.\n`;
const AWAY = { SANDBOX_RUNTIME: "1" };

async function withFix(output = missingModule("dayjs"), text = "npm i dayjs") {
  const box = new Sandbox();
  const repo = box.repo();
  return { box, repo, fix: await box.recordWithFix(repo, output, text) };
}

test("lookalikes are at most three, tentative, marked, and never hide the capture offer", async () => {
  const { box, repo } = await withFix();
  for (const name of ["zod", "yaml", "hono"])
    await box.recordWithFix(repo, missingModule(name), `npm i ${name}`);
  const input = missingModule("dayjs-plugin");
  const packet = await box.json(repo, ["recall"], { input, exit: 3 });
  expect(packet.matches.map(({ match, confidence }) => `${match} ${confidence}`)).toEqual(
    Array(3).fill("approximate tentative"),
  );
  expect(packet.matches[0]).toMatchObject({
    fixes: [{ text: "npm i dayjs" }],
    reason: "The wording is alike, but the error is another.",
  });
  expect((await box.cli(repo, ["recall"], { input })).stdout).toMatch(
    /^APPROXIMATE: confirm before reuse[\s\S]*waysign fix \w{12} /,
  );
  expect((await box.json(repo, ["search", packet.fingerprint])).matches).toMatchObject([
    { id: packet.fingerprint, fixes: [] },
  ]);
  await box.record(repo, input);
  expect((await box.json(repo, ["list", "--kind", "pending"])).failures).toMatchObject([
    { fingerprint: packet.fingerprint },
  ]);
});

test("a fix for one of several errors comes back as likely, and so does one for more errors than there are now", async () => {
  const { box, repo, fix } = await withFix(typeError("cart", 3), "import cart");
  const several = await box.json(repo, ["recall"], { input: typeError("user", 9) + typeError("cart", 5) });
  expect(several).toMatchObject({
    matches: [{ id: fix.fingerprint, match: "approximate", confidence: "likely" }],
    capture: {},
  });

  await box.recordWithFix(repo, typeError("order", 1) + typeError("price", 2), "import both");
  const fewer = await box.json(repo, ["recall"], { input: typeError("price", 8) });
  expect(fewer.capture).toBeUndefined();
  expect(fewer.matches[0]).toMatchObject({ confidence: "likely", fixes: [{ text: "import both" }] });
});

test("another program is a warning on an exact match, and a wrapper is none", async () => {
  const { box, repo } = boardSandbox();
  const output = "Error: connect ECONNREFUSED 127.0.0.1:5432\n";
  const { fingerprints } = await box.json(repo, ["record", "--event", "-"], {
    input: JSON.stringify({ output, command: "psql shop" }),
  });
  await box.json(repo, ["fix", fingerprints[0], "Start the database"]);
  const recalled = async (command) =>
    (await box.json(repo, ["recall", "--command", command], { input: output })).matches[0];
  expect(await recalled("make test")).toMatchObject({ confidence: "high", warnings: [] });
  expect(await recalled("curl localhost")).toMatchObject({
    match: "exact",
    confidence: "likely",
    warnings: [expect.stringContaining("psql")],
  });
});

test("search tries whole values first, and only then words", async () => {
  const { box, repo, fix } = await withFix(typeError("cart", 3), "Import it from the basket package");
  const other = await box.record(repo, "Error: TS2304 is mentioned in this cart message\n");
  const found = async (query, exit = 0) =>
    (await box.json(repo, ["search", query], { exit })).matches.map(({ id, match, confidence }) => [
      id,
      match,
      confidence,
    ]);

  for (const query of [fix.id, fix.fingerprint, typeError("cart", 77)])
    expect(await found(query)).toEqual([[fix.fingerprint, "exact", "high"]]);
  expect(await found(other)).toEqual([[other, "exact", "high"]]);
  expect((await found("ts2304"))[0]).toEqual([fix.fingerprint, "exact", "likely"]);
  expect(await found("basket package")).toEqual([[fix.fingerprint, "approximate", "tentative"]]);
  expect([
    (await found("cart")).length,
    await found("%' OR 1=1 --", 3),
    await found("0123456789ab", 3),
  ]).toEqual([2, [], []]);
  expect((await box.json(repo, ["search", "cart", "--limit", "1"])).matches).toHaveLength(1);
});

test("text without an error matches nothing, even where a failure without a message has a fix", async () => {
  const { box, repo } = await withFix("", "Run it again");
  await box.json(repo, ["recall"], { input: "\x1b[0m\n", exit: 2 });
  await box.json(repo, ["search", "???"], { exit: 3 });
});

test("with the knowledge base unavailable, the board answers and 'could not search' is not 'no match'", async () => {
  const box = new Sandbox();
  const repo = box.repo();
  const { id } = await box.recordWithFix(repo, missingModule("dayjs"), "npm i dayjs", { env: AWAY });
  const away = { env: AWAY, exit: 4 };
  for (const packet of [
    await box.json(repo, ["search", "dayjs"], away),
    await box.json(repo, ["recall"], { ...away, input: missingModule("zod") }),
  ]) {
    expect(packet).toMatchObject({
      mode: "degraded",
      matches: [{ confidence: "tentative" }],
      warnings: [expect.stringContaining("board's copy")],
    });
  }
  expect((await box.json(repo, ["search", id], { env: AWAY })).mode).toBe("full");
  expect((await box.cli(repo, ["search", "unheard of"], { env: AWAY })).stdout).toContain("Could not search");
});

test("run shows no lookalike, since nobody has asked", async () => {
  const { box, repo } = await withFix();
  await box.json(repo, ["sync"]);
  const { stderr } = await box.cli(repo, ["run", "--", "node", "-e", 'require("dayjs-plugin")']);
  expect(stderr).toMatch(/waysign: no known fix.*\n.*waysign fix \w{12} .*\n$/);
});

test("a link shares fixes on every board, and can be undone", async () => {
  const { box, repo, fix } = await withFix("Error: the cache is corrupt\n", "Clear the cache");
  const [clone, input] = [box.clone(repo), "fatal: bad object in store\n"];
  const { fingerprint } = await box.json(repo, ["recall"], { input, exit: 3 });
  expect(await box.json(repo, ["link", fingerprint, fix.fingerprint])).toMatchObject({
    linked: true,
    changed: true,
  });
  for (const cwd of [repo, clone]) {
    expect((await box.json(cwd, ["recall"], { input })).matches).toMatchObject([
      { match: "exact", fixes: [{ id: fix.id }] },
    ]);
  }
  expect((await box.json(repo, ["search", fingerprint])).matches).toMatchObject([
    { id: fingerprint, fixes: [{ id: fix.id }] },
  ]);
  const near = await box.json(repo, ["recall"], { input: "fatal: bad object in store again\n", exit: 3 });
  expect(near.matches).toMatchObject([{ id: fingerprint, fixes: [{ id: fix.id }] }]);
  expect((await box.json(clone, ["show", fingerprint])).failure).toMatchObject({
    occurrences: 2,
    linked: [fix.fingerprint],
  });

  await box.json(repo, ["link", fix.fingerprint, fingerprint, "--undo"]);
  await box.json(clone, ["sync"]);
  for (const cwd of [repo, clone]) await box.json(cwd, ["recall"], { input, exit: 3 });
  await box.json(repo, ["link", fix.fingerprint, fingerprint, "--undo"], { exit: 3 });
  await box.json(repo, ["link", fix.fingerprint, "0123456789ab"], { exit: 3 });
});

test("explain shows each stage, with the user's own patterns redacted, and stores nothing", async () => {
  const { box, repo } = boardSandbox();
  writeFiles(repo, { ".waysign.yaml": "redact:\n  patterns: ['ACME-\\d+']\n" });
  const input = "\x1b[31msrc/a.ts(3,7): error TS2304: Cannot find name 'ACME-42'.\x1b[0m\r\n";
  const { stdout } = await box.cli(repo, ["explain", "--command", "npx tsc"], { input });
  expect(stdout).toMatch(
    /redacted\n {2}> src\/a.ts\(3,7\).*<secret>[\s\S]*Classified[\s\S]*Extracted[\s\S]*Normalised[\s\S]*\w{12} \(.*tool tsc, code TS2304/,
  );
  const harmless = JSON.stringify({ output: "", command: "grep x y", exit_code: 1 });
  expect((await box.json(repo, ["explain", "--event", "-"], { input: harmless })).events).toMatchObject([
    { failure: false, fingerprint: null },
  ]);
  expect(existsSync(join(repo, ".git/waysign"))).toBe(false);
});

test("a pattern that backtracks without end does not hang a call", async () => {
  const { box, repo } = boardSandbox({ ".waysign.yaml": `redact:\n  patterns: ['${"\\w*".repeat(12)}!']\n` });
  const { events } = await box.json(repo, ["explain"], { input: `Error: ${"a".repeat(200)}\n` });
  expect(events[0].failure).toBe(true);
});
