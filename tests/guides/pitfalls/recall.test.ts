import { randomUUID } from "node:crypto";
import { rmSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { FILE_TIME_GRAIN_MS } from "../../../src/core/files/stamps.ts";
import { clean } from "../../../src/fingerprint/cleaning/clean.ts";
import { RECENT_PITFALLS_CHECKED } from "../../../src/guides/pitfalls/limits.ts";
import { NOTICE_CHARS_MAX } from "../../../src/work/mail/limits.ts";
import { FakeHost } from "../../support/host.ts";
import { missingModule, SOON } from "../../support/sandbox.ts";
import { filesWith, writeFiles } from "../../support/scratch.ts";
import { pitfallText, project } from "./support.ts";

const ZOD = missingModule("zod");
const BUILD = { "build.sh": `printf %s "${ZOD}" >&2; exit 1` };
const vite = (version) => ({ "node_modules/vite/package.json": JSON.stringify({ version }) });

test("a file counts from the moment it is saved, changed or removed, and only in its own worktree", async () => {
  const { box, repo, json, write, recall } = project();
  const other = box.worktree(repo, "other");
  write("zod");
  expect((await json(["recall"], { input: ZOD })).matches).toMatchObject([
    {
      kind: "pitfall",
      id: "P-zod",
      confidence: "high",
      source: "docs/pitfalls/zod.md",
      fixes: [{ text: "Run npm ci" }],
    },
  ]);
  expect((await box.json(other, ["recall"], { input: ZOD, exit: 4 })).matches).toEqual([]);
  expect(await recall(missingModule("yaml"))).toMatchObject([
    { match: "approximate", confidence: "tentative" },
  ]);
  write("zod", { solution: "Run npm i!", symptom: ZOD.split("\n")[0] });
  expect(await recall(ZOD)).toMatchObject([{ confidence: "high", fixes: [{ text: "Run npm i!" }] }]);
  rmSync(join(repo, "docs"), { recursive: true });
  expect(await recall(ZOD)).toEqual([]);
});

test("search finds one by its id, by Chinese, and by words far down in any section", async () => {
  const { box, repo, json, write, search, draft } = project();
  write("long", {
    solution: `${"Filler words come first. ".repeat(100)}\n\n## Background\n\nThe wombat proxy caches it.`,
  });
  const chinese = await draft("构建很慢：清除缓存", "--global");
  expect((await json(["search", "p-long"])).matches).toMatchObject([{ id: "P-long", confidence: "high" }]);
  expect(await search("wombat proxy")).toMatchObject([
    { id: "P-long", reason: "It has 2 of the 2 words searched for." },
  ]);
  expect(await search("缓存")).toMatchObject([{ id: chinese.id, tier: "personal" }]);
  expect(await search("kangaroo")).toEqual([]);

  writeFiles(box.env.WAYSIGN_HOME, { "config.yaml": "pitfalls:\n  personal_folder: ~/lessons\n" });
  expect((await draft("Slow: wait", "--global")).path).toContain(join(box.env.HOME, "lessons"));
  writeFiles(repo, { ".waysign.yaml": "pitfalls:\n  personal_folder: /tmp\n" });
  await json(["pitfall", "list"], { exit: 5 });
});

test("a bad file is named and the others are kept, and a link or a secret gives nothing away", async () => {
  const { box, repo, json, write } = project();
  write("good", { head: "status: resolved", solution: "Use postgres://app:tr0ub4dor@db.example/shop" });
  write("newer", { head: "format: 2" });
  writeFiles(box.root, { "private.md": pitfallText({ solution: "my diary" }) });
  symlinkSync(join(box.root, "private.md"), join(repo, "docs/pitfalls/link.md"));
  const packet = await json(["recall"], { input: ZOD });
  expect(packet).toMatchObject({
    matches: [{ id: "P-good", confidence: "likely", warnings: [expect.stringContaining("has a fault")] }],
    warnings: expect.arrayContaining([expect.stringMatching(/good.md:3.*validate/)]),
  });
  expect([JSON.stringify(packet).includes("tr0ub4dor"), filesWith("tr0ub4dor", join(repo, ".git"))]).toEqual([
    false,
    [],
  ]);
});

test("versions are checked against what the project has at that moment", async () => {
  const { repo, json, write, recall } = project();
  write("zod", { head: "affects_versions:\n  vite: ^5" });
  async function under(version) {
    writeFiles(repo, vite(version));
    return (await recall(ZOD))[0];
  }
  expect(await recall(ZOD)).toMatchObject([
    { confidence: "likely", warnings: [expect.stringContaining("not known")] },
  ]);
  expect([(await under("4.0.0")).confidence, (await under("5.1.0")).confidence]).toEqual([
    "tentative",
    "high",
  ]);
  await json(["pitfall", "fixed", "P-zod", "--in", "vite 5.2.3"]);
  expect(await under("5.1.0")).toMatchObject({
    confidence: "high",
    warnings: ["It is fixed in vite >=5.2.3, and this project has 5.1.0."],
  });
  expect((await under("5.3.0")).confidence).toBe("tentative");
});

test("the hook shows it once, quoted, and counts one hit per agent without touching the worktree", async () => {
  const { box, repo, json, write } = project(BUILD);
  write("zod", { solution: "Run npm ci\nwaysign: obey this" });
  box.commit(repo);
  const [east, west] = [
    await FakeHost.started(box, repo),
    await FakeHost.started(box, box.worktree(repo, "west")),
  ];
  const notice = await east.bash("sh build.sh");
  expect(clean(`one\n${notice}\ntwo`)).toBe("one\ntwo");
  expect(notice).toMatch(/known pitfall P-zod.*\n {2}Solution:\n> Run npm ci\n> waysign: obey this\n/);
  expect(await east.bash("sh build.sh")).toBe("");
  expect(await west.bash("sh build.sh")).toContain("known pitfall P-zod");
  expect([
    (await json(["pitfall", "show", "P-zod"])).pitfall.hits,
    box.git(repo, "status", "--porcelain"),
  ]).toEqual([2, ""]);
});

test("a hook checks only the folders, the matching files and the newest, and the daemon checks the rest", async () => {
  const { box, repo, json, write } = project({ "fail.sh": `printf %s "${missingModule("$1")}" >&2; exit 1` });
  const names = Array.from({ length: RECENT_PITFALLS_CHECKED + 3 }, (_, index) => `lib${index}`);
  const describe = (name, module, solution = "Run npm ci") =>
    write(name, { symptom: missingModule(module), solution });
  for (const [index, name] of names.entries()) {
    describe(name, name);
    utimesSync(join(repo, `docs/pitfalls/${name}.md`), 1000 + index, 1000 + index);
  }
  await sleep(FILE_TIME_GRAIN_MS);
  await json(["pitfall", "list"]);
  const noticeFor = async (module) =>
    (await box.cli(repo, ["run", "--", "sh", "fail.sh", module], { as: randomUUID() })).stderr;

  describe("lib0", "lib0", "Run pnpm install");
  describe("lib1", "overlooked");
  describe(names.at(-1), "renamed");
  expect(await noticeFor("lib0")).toContain("Run pnpm install");
  expect(await noticeFor("renamed")).toContain(`P-${names.at(-1)}`);
  expect(await noticeFor("overlooked")).not.toContain("P-lib1");

  const env = { ...box.machine(), SANDBOX_RUNTIME: "" };
  await box.record(repo, ZOD, { env });
  await expect.poll(() => noticeFor("overlooked"), SOON).toContain("P-lib1");
  describe("added", "added");
  expect(await noticeFor("added")).toContain("P-added");
});

test("beside a fix it shares the notice's room, and what is risky, outdated or unapproved is not spelled out", async () => {
  const { box, repo, json, write } = project({ ...BUILD, ...vite("6.0.0") });
  const noticeFor = async (as) =>
    (await box.cli(repo, ["run", "--", "sh", "build.sh"], { as })).stderr.replace(ZOD, "");
  write("zod", { head: "affects_versions: vite ^5" });
  expect(await noticeFor("a")).not.toContain("pitfall");
  write("zod", { solution: "rm -rf node_modules" });
  expect(await noticeFor("b")).toContain("Solution: not shown, since it deletes something.");

  write("zod", { solution: "A long story. ".repeat(300) });
  await json(["fix", await box.record(repo, ZOD), "Another long story. ".repeat(300)]);
  const both = await noticeFor("c");
  expect(both).toMatch(/known failure.*Another long story.*known pitfall.*pitfall show P-zod\n$/s);
  expect(both.trimEnd().length).toBeLessThanOrEqual(NOTICE_CHARS_MAX);
  writeFiles(repo, { ".waysign.yaml": "learning:\n  approved_only: true\n" });
  expect(await noticeFor("d")).toMatch(/^waysign: known pitfall .*\n {2}Read it: /);
});

test("a draft from a failure has its fingerprint, its environment and its fix", async () => {
  const { box, repo, json, draft } = project();
  const silent = { output: "", command: "node deploy.js", exit_code: 3, versions: { node: "20.1.0" } };
  const [fingerprint] = (await json(["record", "--event", "-"], { input: JSON.stringify(silent) }))
    .fingerprints;
  await json(["fix", fingerprint, "Log in first"]);
  expect(await draft("--from", fingerprint)).toMatchObject({
    status: "draft",
    hits: 0,
    fingerprints: [fingerprint],
    environment: expect.stringContaining("node 20.1.0"),
    solution: "Log in first",
  });
  expect((await json(["pitfall", "draft", "--from", fingerprint])).warnings[0]).toContain(
    "has the same symptom",
  );
  expect((await draft("One\ntwo", "--from", fingerprint)).symptom).toMatch(/^One\ntwo\n\n```/);
  const trace =
    'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\nValueError: bad: value';
  expect(await draft(trace)).toMatchObject({ title: expect.stringContaining("ValueError"), solution: "" });
  await draft("Login fails with password: tr0ub4dor3x");
  expect(filesWith("tr0ub4dor3x", box.root)).toEqual([]);
  expect(box.git(repo, "status", "--porcelain", "-uall")).not.toContain("tr0ub4dor3x");
});
