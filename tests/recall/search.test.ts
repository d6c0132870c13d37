import { describe, expect, test } from "vitest";
import { feedback, fix } from "../../src/fixes/operations/fix-and-feedback.ts";
import { record } from "../../src/fixes/operations/record.ts";
import { libraryAdd } from "../../src/guides/library/operations/add.ts";
import { pitfallDraft } from "../../src/guides/pitfalls/operations/draft.ts";
import { recall } from "../../src/recall/operations/recall.ts";
import { search } from "../../src/recall/operations/search.ts";
import { taskList } from "../../src/work/tasks/operations/read.ts";
import { taskCancel } from "../../src/work/tasks/operations/status-changes.ts";
import { taskAdd } from "../../src/work/tasks/operations/write.ts";
import { NOTES } from "../guides/library/support.ts";
import { PLAYBOOK } from "../guides/playbooks/support.ts";
import { newToken, startService } from "../knowledge/team/support.ts";
import { hasServer } from "../support/engines.ts";
import { connect } from "../support/mcp.ts";
import { boardSandbox } from "../support/sandbox.ts";
import { times, writeFiles } from "../support/scratch.ts";
import { newShop } from "../surfaces/ui/support.ts";

const idsOf = (items) => items.map(({ id }) => id);

async function newSearch() {
  const shop = await newShop();
  const act = (operation, input) => shop.act("west", operation, input);
  const find = (query, more = {}) => act(search, { query, ...more });
  async function allPages(query, more) {
    const matches = [];
    for (let offset = 0; offset !== null; ) {
      const page = await find(query, { ...more, offset });
      matches.push(...page.matches);
      offset = page.next_offset;
    }
    return matches;
  }
  const fail = async (outputs, more = {}) =>
    (await act(record, { events: outputs.map((output) => ({ output, ...more })) })).fingerprints;
  return { shop, act, find, allPages, fail };
}

describe.runIf(hasServer)("search", () => {
  test("exact matches lead, filters come before the page is cut, and only an offered fix counts", async () => {
    const { shop, act, find, allPages, fail } = await newSearch();
    const [own] = await fail(["Error: the daemon is not running"], { command: "docker" });
    const others = await fail(times(60, (n) => `Error: docker lacks the image shop_${"x".repeat(n + 1)}`));
    const fixes = [];
    for (const fingerprint of others.slice(-5))
      fixes.push((await act(fix, { fingerprint, text: `Build the image of ${fingerprint}` })).fix.id);
    await shop.json(["reject", fixes[0], "--yes"]);
    for (const agent of ["a", "b", "c", "d"])
      await shop.act(agent, feedback, { fix: fixes[1], outcome: "failure" });

    const all = await allPages("docker", { limit: 25 });
    expect(all[0]).toMatchObject({ id: own, match: "exact" });
    expect(idsOf(all).sort()).toEqual([own, ...others].sort());
    expect(idsOf(all)).toEqual(idsOf((await find("docker", { limit: 100 })).matches));
    expect(await find("docker", { exact: true })).toMatchObject({
      matches: [{ id: own }],
      next_offset: null,
    });
    const fixed = idsOf(await allPages("docker", { with_fix: true, limit: 1 }));
    expect(fixed.toSorted()).toEqual(others.slice(-3).sort());
    for (const query of [fixes[0], others.at(-5)])
      expect((await find(query, { with_fix: true })).matches).toEqual([]);

    const [token, { api }] = [await newToken(shop, "bot", "--read-only"), await startService(shop)];
    const { body } = await api(token, "search", { query: "dokcer", with_fix: true, offset: 1, limit: 1 });
    expect(body).toMatchObject({ matches: [{ fixes: { length: 1 } }], next_offset: 2, tasks: [] });
    expect(body.matches[0].reason).toContain('"dokcer" was read as "docker"');
  });

  test("a typo finds every kind, a word that is spelt right is left alone, and recall corrects nothing", async () => {
    const { shop, act, find, allPages, fail } = await newSearch();
    const notes = shop.box.folder("notes");
    writeFiles(notes, {
      ...NOTES,
      ...Object.fromEntries(times(30, (n) => [`${n}.md`, `# Otter ${n}\n\nOtters swim.\n`])),
    });
    await act(libraryAdd, { sources: [notes] });
    writeFiles(notes, { "pay.md": "# Pay\n\nMarzipan is the senior band.\n" });
    await act(libraryAdd, { sources: [`${notes}/pay.md`], private: true });
    writeFiles(shop.cwd, { "docs/playbooks/gpu.yaml": PLAYBOOK });
    await act(pitfallDraft, { text: "Seeding hangs on coupons", solution: "Empty the card table first." });
    const [cart] = await fail(["Error: the cart is locked"]);
    await act(fix, { fingerprint: cart, text: "Unlock it" });

    const kindsOf = async (query, more) => [
      ...new Set((await find(query, more)).matches.map(({ kind }) => kind)),
    ];
    const queries = ["lokced", "cuopons", "cantene soup", "marzipn", "GpuMising", "cart", "payroll calendar"];
    const kinds = [];
    for (const query of queries) kinds.push((await kindsOf(query)).join());
    expect(kinds).toEqual(["failure", "pitfall", "card", "card", "playbook", "failure", ""]);
    expect([await kindsOf("cantene", { kind: "card" }), await kindsOf("canteen", { kind: "topic" })]).toEqual(
      [["card"], []],
    );
    expect((await act(recall, { text: "Error: cantene" })).matches).toEqual([]);

    const otters = await allPages("oters swim", { limit: 7 });
    expect([otters.length, new Set(idsOf(otters)).size]).toEqual([30, 30]);
    // The eighth was fetched for every page, and shown on one.
    expect((await find(otters[7].id)).matches).toMatchObject([{ counts: { returned: 1 } }]);
  });

  test("tasks are found by id and by words in any order, and an agent is shown a few", async () => {
    const { shop, act, find } = await newSearch();
    const titles = [
      "Import the old coupons",
      "Expire coupons after T-001",
      ...times(8, (n) => `Print coupons ${n}`),
    ];
    for (const title of titles) await act(taskAdd, { title });
    await act(taskCancel, { task: "T-001", reason: "Not needed" });

    const listed = async (words) => idsOf((await act(taskList, { search: words })).tasks).join();
    const lists = [];
    for (const words of ["t-2", "T-001", "coupons import", "coupons imprt", "port", "T-999"])
      lists.push(await listed(words));
    expect(lists).toEqual(["T-002", "T-001,T-002", "T-001", "T-001", "T-001", ""]);
    expect((await find("port")).tasks).toEqual([]);
    expect(await find("coupons", { kind: "task", offset: 8 })).toMatchObject({
      tasks: [{ id: "T-002" }, { id: "T-001" }],
      task_count: 10,
      next_offset: null,
    });

    expect(await shop.cli(["search", "T-001", "--exact"])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^TASK.*\nT-001 +cancelled +Import the old coupons\n$/),
    });
    const { call } = await connect(shop.box, shop.cwd, { env: shop.env });
    expect(await call("search", { query: "coupons" })).toMatch(
      /^TASK.*\n(T-0\d\d .*\n){3}Of 10 tasks, which kind: task/,
    );
    expect(await call("search", { query: "coupons", kind: "task", offset: 3 })).toMatch(
      /T-007[\s\S]*add offset: 6$/,
    );
  });
});

test("the board's copy is searched with typos, fields and pages while the knowledge base is away", async () => {
  const { box, repo, add } = boardSandbox();
  const env = { SANDBOX_RUNTIME: "1" };
  for (const name of ["dayjs", "zod"])
    await box.recordWithFix(repo, `a.ts(1,1): error TS2307: Cannot find module '${name}'.`, `npm i ${name}`, {
      env,
    });
  const find = (exit, ...args) => box.json(repo, ["search", ...args], { env, exit });
  expect(await find(4, "modle", "--limit", "1")).toMatchObject({
    mode: "degraded",
    matches: [{}],
    next_offset: 1,
  });
  expect((await find(0, "ts2307", "--exact", "--with-fix")).matches).toHaveLength(2);
  expect((await find(0, await add("Refunds"))).tasks).toMatchObject([{ title: "Refunds", match: "exact" }]);
});
