import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { dropBytecode } from "../support/bytecode.ts";
import { jsonLines, missingModule, Sandbox } from "../support/sandbox.ts";
import { filesIn, writeFiles } from "../support/scratch.ts";

const fixTexts = (packet) => packet.matches.flatMap(({ fixes }) => fixes.map(({ text }) => text));

test("with no set-up at all, a fix recorded in one worktree comes back in another, and in a clone", async () => {
  const box = new Sandbox({ firstStart: true });
  const repo = box.repo({ "app.js": "require('shop-sdk');\n" });
  const [east, west] = [box.worktree(repo, "east"), box.worktree(repo, "west")];

  const first = await box.cli(east, ["run", "--", "node", "app.js"]);
  const [, fingerprint] = /waysign fix (\w{12}) /.exec(first.stderr);
  await box.json(east, ["fix", fingerprint, "Run npm ci"]);
  writeFiles(west, { "app.js": "\n\nrequire('shop-sdk');\n" });
  const second = await box.cli(west, ["run", "--", "node", "app.js"]);
  expect(second.stderr).toMatch(/trust 0\.50.*\nrecorded by east on branch east.*\n> Run npm ci\n/);

  expect((await box.json(west, ["search", "MODULE_NOT_FOUND"])).matches).toMatchObject([
    { id: fingerprint, match: "exact" },
  ]);
  expect((await box.json(west, ["show", fingerprint])).failure).toMatchObject({
    occurrences: 2,
    flaky: false,
  });
  expect(fixTexts(await box.json(box.clone(repo), ["recall"], { input: first.stderr }))).toEqual([
    "Run npm ci",
  ]);
  expect(box.git(repo, "status", "--porcelain")).toBe("");
});

test("what recall offers stays on the board until it gets a fix", async () => {
  const box = new Sandbox();
  const repo = box.repo();
  const input = missingModule("dayjs");
  const offer = await box.json(repo, ["recall", "--command", "node app.js"], { input, exit: 3 });
  expect(offer).toMatchObject({ mode: "full", matches: [], capture: { command: "node app.js" } });
  expect((await box.json(repo, ["stats"])).failures).toBe(0);
  const pending = async () => (await box.json(repo, ["list", "--kind", "pending"])).failures;
  expect(await pending()).toMatchObject([{ fingerprint: offer.fingerprint }]);
  expect(await box.record(box.repo(), offer.capture.output)).toBe(offer.fingerprint);

  await box.json(repo, ["fix", offer.fingerprint, "npm install dayjs"]);
  expect(await pending()).toEqual([]);
  expect(await box.json(repo, ["stats"])).toMatchObject({ failures: 1, occurrences: 1, fixes: 1 });
  expect((await box.json(repo, ["recall"], { input })).matches).toMatchObject([
    { match: "exact", confidence: "high" },
  ]);
});

test("the same text is the same fix on any machine, and a revision is a new version with its own trust", async () => {
  const box = new Sandbox();
  const repo = box.repo();
  const output = missingModule("zod");
  const fix = await box.recordWithFix(repo, output, "npm i zod");
  const away = box.machine({ SANDBOX_RUNTIME: "1" }, true);
  expect((await box.recordWithFix(box.clone(repo), output, " npm i zod\n", { env: away })).id).toBe(fix.id);
  expect(await box.json(repo, ["fix", fix.fingerprint, "npm i zod"])).toMatchObject({
    changed: false,
    fix: { id: fix.id },
  });

  await box.json(repo, ["feedback", fix.id, "--outcome", "success"]);
  await box.json(repo, ["sync"]);
  const revised = await box.json(box.clone(repo), [
    "fix",
    fix.fingerprint,
    "npm i zod@4",
    "--revise",
    fix.id,
  ]);
  expect(revised.fix).toMatchObject({ id: fix.id, version: 2, trust: 0.5 });
  await expect
    .poll(async () => (await box.json(repo, ["show", fix.fingerprint])).failure.fixes, { timeout: 60_000 })
    .toMatchObject([{ text: "npm i zod@4", earlier_versions: [{ text: "npm i zod", trust: 0.6 }] }]);

  const other = await box.record(repo, missingModule("yaml"));
  await box.json(repo, ["fix", other, "text", "--revise", fix.id], { exit: 2 });
  expect((await box.json(repo, ["list", "--kind", "fix"])).failures).toMatchObject([
    { fingerprint: fix.fingerprint },
  ]);
});

test("an agent has one vote, which it may change, until the failure recurs for it", async () => {
  const box = new Sandbox();
  const repo = box.repo();
  const output = missingModule("zod");
  const { id, fingerprint } = await box.recordWithFix(repo, output, "npm i zod");
  const vote = async (outcome) => {
    const { fix } = await box.json(repo, ["feedback", id, "--outcome", outcome], { as: "west" });
    return [fix.successes, fix.failures];
  };
  expect([await vote("success"), await vote("success"), await vote("failure")]).toEqual([
    [1, 0],
    [1, 0],
    [0, 1],
  ]);
  await box.record(repo, output, { as: "east" });
  expect(await vote("failure")).toEqual([0, 1]);
  await box.record(repo, output, { as: "west" });
  expect(await vote("failure")).toEqual([0, 2]);
  expect((await box.json(repo, ["show", fingerprint])).failure.fixes).toMatchObject([
    { failures: 2, trust: 2 / 6 },
  ]);
});

test("a fix reaches other projects only with --global", async () => {
  const box = new Sandbox();
  const [repo, stranger] = [box.repo(), box.repo()];
  const input = "Error: ENOSPC: System limit for number of file watchers reached\n";
  const { fingerprint } = await box.recordWithFix(repo, input, "Raise the limit");
  await box.json(repo, ["sync"]);
  await box.json(stranger, ["recall"], { input, exit: 3 });
  await box.json(repo, ["fix", fingerprint, "Raise the limit", "--global"]);
  await box.json(repo, ["sync"]);
  expect(fixTexts(await box.json(stranger, ["recall"], { input }))).toEqual(["Raise the limit"]);
});

test("a teammate can fix a failure that only the knowledge base knows", async () => {
  const box = new Sandbox();
  const repo = box.repo();
  const fingerprint = await box.record(repo, missingModule("zod"));
  await box.json(repo, ["sync"]);
  const clone = box.clone(repo);
  await box.json(clone, ["fix", fingerprint, "npm i zod"]);
  expect(await box.json(clone, ["stats"])).toMatchObject({ occurrences: 1, fixes: 1, failures_with_fix: 1 });
  await box.json(clone, ["fix", "0123456789ab", "text"], { exit: 3 });
});

test("record tells repeats and harmless exits from failures, in input order", async () => {
  const box = new Sandbox();
  const repo = box.repo();
  const failure = { event_id: 7, output: missingModule("zod"), observed_at: "2026-01-02T03:00:00+01:00" };
  const input = jsonLines([failure, { output: "", command: "grep x y", exit_code: 1 }, failure]);
  const result = await box.json(repo, ["record", "--event", "-"], { input });
  const [fingerprint] = result.fingerprints;
  expect(result).toEqual({ recorded: 1, duplicates: 1, fingerprints: [fingerprint, null, fingerprint] });
  expect((await box.json(repo, ["list"])).failures).toMatchObject([
    { occurrences: 1, last_seen: "2026-01-02T02:00:00.000Z" },
  ]);
});

test("no secret reaches a file or an answer", async () => {
  const box = new Sandbox();
  const secrets = [
    `gh${"p_"}${"aB3dE6gH9".repeat(4)}`,
    "tr0ub4dor-x",
    "plain-value-from-env",
    "origin-passw0rd",
  ];
  const repo = box.repo({}, `https://ci:${secrets[3]}@git.example/team/shop.git`);
  const line = `${secrets[0]} postgres://app:${secrets[1]}@db.example/kb ${secrets[2]}`;
  const options = { env: { DEPLOY_TOKEN: secrets[2] } };

  const run = await box.cli(
    repo,
    ["run", "--", "sh", "-c", `echo "Error: refused ${line}"; exit 1`],
    options,
  );
  expect(run.stdout).toContain(line);
  const [{ fingerprint }] = (await box.json(repo, ["list"])).failures;
  const event = {
    output: `Error: also ${line}`,
    command: line,
    event_id: line,
    versions: { tool: secrets[0] },
  };
  const calls = [
    [["record", "--event", "-"], { input: JSON.stringify(event) }],
    [["recall"], { input: `fatal: unseen ${line}`, exit: 3 }],
    ...[["task", "add", line], ["claim", "T-001"], ["post", line], ["status"], ["done", "T-001", line]].map(
      (args) => [args],
    ),
    ...[["fix", fingerprint, line], ["show", fingerprint], ["list"], ["daemon", "stop"]].map((args) => [
      args,
    ]),
  ];
  let answers = run.stderr;
  for (const [args, more] of calls)
    answers += JSON.stringify(await box.json(repo, args, { ...options, ...more }));

  const files = [...filesIn(join(repo, ".git/waysign")), ...filesIn(box.env.WAYSIGN_HOME)];
  const stored = [Buffer.from(answers), ...files.map((file) => readFileSync(file))];
  expect(stored.filter((bytes) => bytes.includes("Error: refused")).length).toBeGreaterThan(2);
  expect(secrets.filter((secret) => stored.some((bytes) => bytes.includes(secret)))).toEqual([]);
});

test("the demo runs the story, ignores the caller's settings and leaves nothing behind", async () => {
  const box = new Sandbox({ firstStart: true });
  dropBytecode(box.env.WAYSIGN_HOME);
  const env = {
    TMPDIR: box.folder("tmp"),
    WAYSIGN_DISABLE: "1",
    WAYSIGN_AGENT: "me",
    WAYSIGN_DATABASE_URL: "nonsense",
  };
  const { code, stdout } = await box.cli(env.TMPDIR, ["demo"], { env });
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /T-001 is held by (east|west)[\s\S]*trust 0\.50[\s\S]*Seen 2 times[\s\S]*trust 0\.60[\s\S]*PostgreSQL \d/,
  );
  expect(stdout.split("\n").filter((line) => line.length > 80)).toEqual([]);
  expect([readdirSync(env.TMPDIR), readdirSync(box.env.WAYSIGN_HOME)]).toEqual([[], []]);
});

test("the samples take five failures through every stage, and one project's fix never reaches the other", async () => {
  const box = new Sandbox({ firstStart: true });
  const { calls } = await box.json(box.folder("anywhere"), ["demo", "--samples"]);
  const inWest = (operation) =>
    calls.filter(({ who, command }) => who === "west" && command.endsWith(operation));
  expect(inWest("explain").filter(({ output }) => output.includes("6. Fingerprint"))).toHaveLength(5);
  expect(
    inWest("recall").map(({ exit_code, output }) => [
      exit_code,
      /APPROXIMATE/.test(output),
      /^Fix /m.test(output),
    ]),
  ).toEqual([
    [0, false, true],
    [0, false, true],
    [3, true, true],
    [3, false, false],
    [3, false, false],
  ]);
  expect(calls.at(-1)).toMatchObject({ who: "billing", exit_code: 0 });
  expect(JSON.stringify(calls)).not.toContain("ghp_");
});
