import { readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { daysAgo } from "../../support/events.ts";
import { jsonLines, missingModule } from "../../support/sandbox.ts";
import { times, writeFiles } from "../../support/scratch.ts";
import { pitfallText, project } from "./support.ts";

const RULES = "docs/rules/PROMOTED.md";
const about = (name, more = {}) => ({ title: name, symptom: `Error: ${name}`, ...more });
const idsOf = (worklist) =>
  Object.fromEntries(Object.entries(worklist).map(([name, items]) => [name, items.map(({ id }) => id)]));

test("hits, a new status and new pitfalls from two worktrees merge, also in a file written by hand", async () => {
  const { box, repo, json } = project({
    "docs/pitfalls/notes.md": pitfallText()
      .replace(/## Hits.*/s, "")
      .trimEnd(),
  });
  const [{ id }] = (await json(["pitfall", "list"])).pitfalls;
  for (const name of ["east", "west"]) {
    const tree = box.worktree(repo, name);
    await box.json(tree, ["pitfall", "hit", id, "again"]);
    await box.json(tree, ["pitfall", "draft", "The same words: the same fix"]);
    if (name === "west") await box.json(tree, ["pitfall", "archive", id]);
    box.commit(tree);
  }
  for (const name of ["east", "west"]) box.git(repo, "merge", "--no-edit", name);
  expect(await json(["pitfall", "validate"])).toEqual({ checked: 3, problems: [] });
  expect((await json(["pitfall", "show", id])).pitfall).toMatchObject({
    hits: 2,
    status: "archived",
    prevention: "Install first.",
  });
});

test("agents that hit and edit one file at once lose nothing, and it keeps its encoding", async () => {
  const { repo, json } = project();
  const file = join(repo, "docs/pitfalls/P-abcd1234-größe.md");
  writeFiles(repo, {
    "docs/pitfalls/P-abcd1234-größe.md": Buffer.from(
      `\uFEFF${pitfallText().replaceAll("\n", "\r\n")}`,
      "utf16le",
    ),
  });
  await Promise.all([
    ...times(5, (n) => json(["pitfall", "hit", "P-abcd1234", `time ${n}`])),
    json(["pitfall", "edit", "P-abcd1234", "--dead-ends", "重启"]),
  ]);
  expect((await json(["pitfall", "show", "abcd1234"])).pitfall).toMatchObject({ hits: 5, dead_ends: "重启" });
  expect(readFileSync(file, "utf16le")).toMatch(/^\uFEFF([^\r\n]*\r\n)+$/);
});

test("consolidate lists each kind of work, and each item's command settles it", async () => {
  const { box, repo, json, write, draft } = project();
  const fresh = `created: ${daysAgo(1)}`;
  const unfinished = await draft("Seeding hangs: truncate the coupons");
  write("sound", about("disk is full", { head: fresh }));
  write("twin", about("disk is full", { head: `created: ${daysAgo(0)}` }));
  write("old", about("port is taken", { head: `created: ${daysAgo(200)}`, hits: [daysAgo(10)] }));
  write("quiet", about("cache is corrupt", { head: `created: ${daysAgo(400)}`, hits: [daysAgo(181)] }));
  write(
    "back",
    about("lock is held", { head: `status: fixed\nverified: ${daysAgo(5)}`, hits: [daysAgo(2)] }),
  );
  write("often", about("token has expired", { head: fresh, hits: times(3, () => daysAgo(1)) }));
  write("ruled", about("clock is wrong", { head: fresh }));
  await json(["rules", "promote", "P-ruled", "--yes"]);
  await json(["pitfall", "fixed", "P-ruled"]);
  const events = [
    ...times(3, (n) => ({ output: missingModule("zod"), observed_at: daysAgo(n) })),
    ...times(9, () => ({ output: missingModule("retried") })),
  ];
  const [gap] = (await json(["record", "--event", "-"], { input: jsonLines(events) })).fingerprints;

  const worklist = await json(["consolidate"]);
  expect(idsOf(worklist)).toEqual({
    drafts: [unfinished.id],
    stale: ["P-back", "P-old"],
    archive: ["P-quiet"],
    promote: ["P-often"],
    demote: ["P-ruled"],
    duplicates: ["P-twin"],
    gaps: [gap],
  });
  for (const { command } of Object.values(worklist).flat())
    expect((await box.shell(repo, command.replace(/rules .*/, "$& --yes"))).code, command).toBe(0);
  const { drafts, ...others } = await json(["consolidate"]);
  expect([
    drafts.length,
    Object.values(others).flat(),
    readdirSync(join(repo, "docs/pitfalls")).length,
  ]).toEqual([1, [], 10]);

  writeFiles(repo, { ".waysign.yaml": "pitfalls:\n  promote_hits: 1\n" });
  expect(idsOf(await json(["consolidate"])).promote).toEqual(["P-back", "P-old"]);
});

test("the index has recent repeat offenders above old ones, is ignored by git, and replaces no file of the user's", async () => {
  const { box, repo, json, write, read } = project();
  write("once", about("a", { hits: [daysAgo(0)] }));
  write("formerly", about("b", { hits: times(5, () => daysAgo(400)) }));
  write("lately", about("<img src=x>", { hits: times(2, () => daysAgo(1)) }));
  box.commit(repo);
  await json(["pitfall", "reindex"]);
  expect(read("docs/pitfalls/INDEX.md")).toMatch(
    /offenders\n\n- \[P-lately\]\(lately.md\) \\<img.*\n- \[P-formerly.*\n\n## Others\n\n- \[P-once/,
  );
  expect(box.git(repo, "status", "--porcelain")).toBe("");
  writeFiles(repo, { "docs/pitfalls/INDEX.md": "Mine" });
  await json(["pitfall", "reindex"], { exit: 1 });
  expect(read("docs/pitfalls/INDEX.md")).toBe("Mine");
});

test("a rule is referenced once, from the last line, and all else stays as it was", async () => {
  const mine = "\uFEFF# Mine\r\n\r\nNo line end";
  const { repo, json, write, read } = project({ "AGENTS.md": mine });
  symlinkSync("AGENTS.md", join(repo, "CLAUDE.md"));
  for (const name of ["a", "b"]) write(name, about(name));
  await json(["rules", "promote", "P-a"], { exit: 2 });
  expect(read("AGENTS.md")).toBe(mine);

  const rule = "Use `@types/<x>`, never @secrets.env <!--";
  await json(["rules", "promote", "P-a", "--rule", rule, "--yes"]);
  writeFileSync(join(repo, RULES), `${read(RULES)}- Typed by hand\n\nA closing word.\n`);
  const { rules } = await json(["rules", "promote", "P-b", "--into", "GEMINI.md", "--yes"]);
  expect(rules).toMatchObject([
    { id: "P-a", text: rule },
    { id: null },
    { id: "P-b", text: "Install first." },
  ]);
  expect(read(RULES)).toContain(
    "- Use `@types/<x>`, never \\@secrets.env \\<!-- ([P-a](../pitfalls/a.md))\n",
  );
  expect(read("CLAUDE.md")).toBe(`${mine}\r\n\r\n${read("GEMINI.md").trim()}\r\n`);
  expect(read("GEMINI.md")).toMatch(/ @\.\/docs\/rules\/PROMOTED\.md\n$/);

  for (const id of ["P-a", "P-b"]) await json(["rules", "demote", id, "--yes"]);
  expect(read(RULES)).toMatch(/# Standing rules\n\n- Typed by hand\n\nA closing word.\n$/);
});

test("a sixteenth rule is refused, with the weakest named", async () => {
  const lines = times(15, (n) => `- Rule ${n} ([P-${n}](../pitfalls/${n}.md))\n`);
  const { json, write } = project({ [RULES]: lines.join("") });
  for (const n of times(16, String)) write(n, about(n, { hits: [daysAgo(n === "7" ? 100 : 1)] }));
  const { error } = await json(["rules", "promote", "P-15", "--yes"], { exit: 2 });
  expect(error).toMatchObject({
    code: "budget_full",
    weakest: "P-7",
    next: expect.stringContaining("rules demote P-7"),
  });
  expect((await json(["rules", "promote", "P-3", "--rule", "Reworded", "--yes"])).rules).toHaveLength(15);
});

test("validate gives file and line of each secret and repeated id, and allows addresses", async () => {
  const { box, repo, json, write } = project();
  const key = [
    "-----BEGIN RSA PRIVATE KEY-----",
    "MIIEowIBAAKCAQEA".repeat(4),
    "-----END RSA PRIVATE KEY-----",
  ].join("\n");
  write("key", {
    solution: `Ask ops@example.com in /home/ann/shop\n\n${key}\n\nexport API_TOKEN=9f8a7b6c5d4e3f2a1b0c`,
  });
  writeFiles(repo, { "docs/pitfalls/old/copy.md": pitfallText({ head: "id: P-KEY" }) });
  const { problems } = await json(["pitfall", "validate"], { exit: 2 });
  expect(problems.map(({ path, line }) => `${path}:${line}`)).toEqual(
    ["key.md:27", "key.md:30", "old/copy.md:1"].map((place) => `docs/pitfalls/${place}`),
  );
  expect((await box.cli(repo, ["pitfall", "validate"])).stdout).not.toMatch(/MIIE|9f8a/);
  await json(["pitfall", "hit", "P-key", "which one?"], { exit: 2 });
});

test("a merge keeps both branches' text for one section, and both may have verified it", async () => {
  const { box, repo, json, draft } = project();
  const { id } = await draft("It hangs: wait");
  box.commit(repo);
  for (const name of ["east", "west"]) {
    const tree = box.worktree(repo, name);
    for (const args of [
      ["edit", id, "--prevention", `Rule ${name}`, "--affects", "vite 5"],
      ["hit", id, "again"],
      ["verify", id],
    ])
      await box.json(tree, ["pitfall", ...args]);
    box.commit(tree);
  }
  for (const name of ["east", "west"]) box.git(repo, "merge", "--no-edit", name);
  await json(["pitfall", "validate"]);
  expect((await json(["pitfall", "show", id])).pitfall).toMatchObject({
    hits: 2,
    prevention: "Rule east\nRule west",
    affects_versions: { vite: "5" },
  });
});

test("ranges add up by name, and verifying a pitfall in a supposedly fixed version comments out fixed_in", async () => {
  const { json, write, read, recall } = project({ "node_modules/vite/package.json": '{"version": "5.3.0"}' });
  write("zod");
  await json(["pitfall", "fixed", "P-zod", "--in", "vite >=5.2", "--in", "vite <6"]);
  expect((await json(["pitfall", "fixed", "P-zod", "--in", "vue 3"])).pitfall.fixed_in).toEqual({
    vite: ">=5.2 <6",
    vue: "3",
  });
  await json(["pitfall", "verify", "P-zod"]);
  expect([(await recall(missingModule("zod")))[0].confidence, read("docs/pitfalls/zod.md")]).toEqual([
    "high",
    expect.stringContaining("# fixed_in:"),
  ]);
});

test("no link that came with a clone leads a write out of the worktree, and a conflict in the rules is a problem", async () => {
  const { box, repo, json, write } = project({
    [RULES]: "<<<<<<< HEAD\n- One\n=======\n- Two\n>>>>>>> east\n",
  });
  const outside = box.folder("outside");
  write("a");
  expect((await json(["pitfall", "validate"], { exit: 2 })).problems).toMatchObject([
    { path: RULES, line: 1 },
  ]);
  symlinkSync(join(outside, "agents.md"), join(repo, "AGENTS.md"));
  await json(["rules", "promote", "P-a", "--yes"]);
  rmSync(join(repo, RULES));
  symlinkSync(join(outside, "rules.md"), join(repo, RULES));
  await json(["rules", "promote", "P-a", "--yes"], { exit: 5 });
  expect(readdirSync(outside)).toEqual([]);
});

test("a rejected rule stays down through further hits and in other clones, until it is reconsidered", async () => {
  const { box, repo, json, write, read } = project();
  write("a", about("a", { hits: times(3, () => daysAgo(1)) }));
  const before = read("docs/pitfalls/a.md");
  await json(["rules", "reject", "P-a"], { exit: 2 });
  expect(await json(["rules", "reject", "P-a", "--yes"])).toMatchObject({
    proposed: [],
    rejected: [{ id: "P-a" }],
  });
  expect(await json(["rules", "reconsider", "P-a", "--yes"])).toMatchObject({
    proposed: [{ id: "P-a" }],
    rejected: [],
  });
  expect(read("docs/pitfalls/a.md")).toBe(before);

  await json(["rules", "reject", "P-a", "--yes"]);
  await json(["pitfall", "hit", "P-a", "again"]);
  box.commit(repo, { "docs/pitfalls/a.md": read("docs/pitfalls/a.md") });
  const clone = box.clone(repo);
  expect((await box.json(clone, ["consolidate"])).promote).toEqual([]);
  expect((await box.cli(clone, ["rules", "list"])).stdout).toMatch(
    /Rejected.*\nP-a, 4 hits.\n> Install first/,
  );
});

test("a rule that an editor has wrapped is read as one line, and is taken out whole", async () => {
  const { json, write, read } = project({
    [RULES]:
      "- Build before you\nrun it\n  again ([P-a](../pitfalls/a.md))\nMy own words.\n\n- By\nhand\n## More\n",
  });
  write("a", about("a"));
  expect((await json(["rules", "list"])).rules).toMatchObject([
    { id: "P-a", text: "Build before you run it again" },
    { text: "By hand" },
  ]);
  await json(["rules", "demote", "P-a", "--yes"]);
  expect(read(RULES)).toBe("My own words.\n\n- By\nhand\n## More\n");
});
