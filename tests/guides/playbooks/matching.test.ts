import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { clean } from "../../../src/fingerprint/cleaning/clean.ts";
import { diagnose } from "../../../src/guides/playbooks/matching/find.ts";
import { Symptom } from "../../../src/guides/playbooks/matching/signals.ts";
import { fillPlaceholders } from "../../../src/guides/playbooks/placeholders.ts";
import { FakeHost } from "../../support/host.ts";
import { connect } from "../../support/mcp.ts";
import { freePort } from "../../support/network.ts";
import { boardSandbox } from "../../support/sandbox.ts";
import { times, writeFiles } from "../../support/scratch.ts";
import { idsOf, newProject, onServer, PLAYBOOK, xid } from "./support.ts";

async function diagnosing(files = {}) {
  const { box, repo } = boardSandbox({ "docs/playbooks/gpu.yaml": PLAYBOOK, ...files });
  const workspace = await box.workspace(repo);
  return (text) => diagnose(workspace, { text });
}

test.each([
  [xid(79), true],
  ["XID 79", true],
  ["xid=79", true],
  ["Xid error, code=79.", true],
  [xid(179), false],
  [xid(13, "79"), false],
  ["Xid (PCI:0000:3b:00): 13, pid=79", false],
  ["Xid (PCI:0000:3b:00): 119, Timeout waiting for RPC! Expected function 79 (FREE)", false],
  ["Xid (PCI:0000:3b:00): 13, pid=4; Xid (PCI:0000:3b:00): 79, pid=4", true],
  ["Xid errors: 48, 63, and 79", true],
  ["Xid on GPU 3: 79", true],
  ["79 Xid", false],
  ["Xid\n79", false],
  ["oxide 79", false],
  ["Xid in driver 535.79", false],
])("whether %j has the code Xid 79", (text, has) => {
  const card = { codes: [{ name: "Xid", value: "79" }], alerts: [], phrases: [], unless: [] };
  expect(new Symptom(text).signalsOf(card)).toHaveLength(Number(has));
});

test("codes, alerts and phrases lead, and words with synonyms are only a fallback", async () => {
  const find = await diagnosing();
  expect((await find("[FIRING] GpuMissing")).matches).toMatchObject([
    { id: "off-bus", match: "exact", confidence: "high" },
  ]);
  expect(idsOf(await find("The GPU has left the bus? FAILED TO\n  allocate 2 GiB"))).toEqual(["starved"]);
  expect(await find("trainer OOM")).toMatchObject({
    matches: [{ id: "starved", match: "approximate", confidence: "tentative" }],
    leading_family: null,
  });
  for (const text of [
    "could not bind: failed to allocate a port for the web server",
    "the payroll trainer is late",
    "the trainer ran out of memory for a port",
    "Xid 80",
  ])
    expect(idsOf(await find(text))).toEqual([]);
});

test("a component's name alone leads to its checks and its chain", async () => {
  const find = await diagnosing();
  const match = { id: "driver", checks: ["kubectl logs <pod>"], components: ["operator", "kernel"] };
  expect((await find("pod/nvidia-driver-daemonset-x7k is crashing")).matches).toMatchObject([match]);
  expect([idsOf(await find("clusterpolicy")), idsOf(await find("the kernel says hello"))]).toEqual([
    ["operator"],
    [],
  ]);
});

test("a known issue holds for its versions, and a novel family never leads", async () => {
  const more = `cards:
    - { id: old, family: hardware, title: Old, phrases: [splines], affects_versions: { left-pad: <2 } }
    - { id: odd, family: novel_odd, title: Odd, phrases: [splines, reticulating] }
    - { id: new, family: memory, title: New, phrases: [reticulating], affects_versions: { left-pad: ">=2" } }`;
  const find = await diagnosing({
    "docs/playbooks/more.yml": more,
    "node_modules/left-pad/package.json": '{"version": "2.1.0"}',
  });
  expect(await find("reticulating splines")).toMatchObject({
    leading_family: "memory",
    matches: [
      { id: "new" },
      { id: "odd" },
      { id: "old", confidence: "tentative", warnings: [expect.stringContaining("2.1.0")] },
    ],
  });
  expect(await find("splines")).toMatchObject({ leading_family: null, matches: { 0: { id: "odd" } } });
});

test("only what is stated is filled, and no value changes a command", () => {
  expect(
    fillPlaceholders("get <pod> -n <Namespace> <constructor>", { pod: "<namespace>", namespace: "ml" }),
  ).toBe("get '<namespace>' -n ml <constructor>");
  const templates = [
    "printf %s <pod>",
    'printf %s "<pod>"',
    "printf %s '<pod>'",
    'printf %s "(<pod>)"',
    "printf %s '(<pod>)'",
    "printf %s \"'<pod>'\"",
  ];
  const value = fc.string({ unit: fc.constantFrom(..."a ;'\"`$()\\*&"), minLength: 1, maxLength: 6 });
  const property = fc.property(fc.constantFrom(...templates), value, (template, pod) => {
    const line = fillPlaceholders(template, { pod });
    const printed = (command) => execFileSync("sh", ["-c", command], { encoding: "utf8" });
    if (line === template) expect(templates.indexOf(template)).toBeGreaterThan(2);
    else expect(printed(line)).toBe(printed(template.replace("<pod>", "X")).replace("X", () => pod));
  });
  fc.assert(property);
});

test("a hook shows a card once, even from a file that was saved a moment ago", async () => {
  const { box, repo } = boardSandbox({
    "docs/playbooks/gpu.yaml": PLAYBOOK,
    "train.sh": `printf '%s' '${xid(79)}'; exit 1`,
  });
  const host = await FakeHost.started(box, repo);
  const notice = await host.bash("sh train.sh");
  expect(notice).toMatch(
    /^waysign: card off-bus.*\n> The GPU has left the bus\n {2}Check:\n> kubectl describe node <node>\n/,
  );
  expect(clean(`one\n${notice}\ntwo`)).toBe("one\ntwo");
  expect(await host.bash("sh train.sh")).toBe("");

  const fixes = ["rm -rf cache", "x ".repeat(900)];
  writeFiles(repo, {
    "docs/playbooks/new.yaml": JSON.stringify({
      cards: [{ id: "new", family: "memory", title: "New", phrases: ["splines"], fixes }],
    }),
  });
  const second = await host.bash("sh -c 'echo error: splines; exit 1'");
  expect(second).toMatch(/card new.*not shown, since it deletes/s);
  expect(second.length).toBeLessThanOrEqual(1500);
});

test("with the database unavailable, the files still answer", async () => {
  const { json, recall } = await newProject(`postgres://admin@127.0.0.1:${await freePort()}/none`);
  expect(await recall(xid(79), { exit: 0 })).toMatchObject({
    mode: "degraded",
    matches: [{ id: "off-bus" }],
  });
  expect(await json(["playbook", "components", "kernel"])).toMatchObject({
    dependents: ["operator", "driver"],
    cases: null,
    warnings: [expect.stringContaining("Past cases are missing")],
  });
});

onServer("in a packet", () => {
  test("the family with more signals comes first, and hides no card of another", async () => {
    const { cwd, recall, json } = await newProject();
    const cards = times(3, (index) => ({
      id: `m${index}`,
      family: "memory",
      title: "M",
      phrases: [`sign${index}`],
    }));
    writeFiles(cwd, { "docs/playbooks/more.yaml": JSON.stringify({ cards }) });
    const text = `${xid(79)}error: sign0 sign1 sign2`;
    const packet = await recall(text);
    expect([packet.leading_family, ...idsOf(packet)]).toEqual(["memory", "m0", "m1", "m2", "off-bus"]);
    expect(await json(["search", text])).toMatchObject({
      matches: { length: 3 },
      warnings: [expect.stringContaining("off-bus")],
    });
    await json(["recall", "--set", "node=--all"], { input: text, exit: 2 });
  });

  test("if every file is bad, that is an error with each reason, which hides no known fix", async () => {
    const { cwd, recall, recordWithFix } = await newProject();
    writeFiles(cwd, { "docs/playbooks/gpu.yaml": "cards: [", "docs/playbooks/other.yaml": "- one" });
    expect((await recall(xid(79), { exit: 5 })).error.message).toMatch(/gpu.yaml:1: .*other.yaml:1: /);
    await recordWithFix(xid(79), "Reseat it.");
    expect(await recall(xid(79), { exit: 0 })).toMatchObject({
      sources: { playbooks: "failed" },
      warnings: { length: 2 },
    });
  });

  test("the MCP set has five lookups that only read", async () => {
    const { box, cwd, env } = await newProject();
    const { call, tools } = await connect(box, cwd, { env, flags: ["--tools", "playbooks"] });
    const own = (await tools()).filter(({ name }) => name.startsWith("playbook"));
    expect(own.map(({ annotations }) => annotations.readOnlyHint)).toEqual(times(5, () => true));
    const set = ["node=gpu 7", "pod=p1"];
    expect(await call("playbook_knowledge", { query: "starved" })).toContain("Lower the batch size");
    expect(await call("playbook_code", { name: "xid", value: "79", set })).toContain("describe node 'gpu 7'");
    expect(await call("playbook_components", { name: "nvidia-driver-x", set })).toMatch(
      /logs p1.*operator, kernel/s,
    );
    expect(await call("playbook_runbook", { id: "drain", set })).toContain(
      "> 1. Cordon 'gpu 7'.\n> 2. Open a ticket for <rack>.",
    );
    expect(await call("playbook_cases")).toBe("No past case.");
  });
});

test("a pack is copied once, and never over an edited file", async () => {
  const { box, repo } = boardSandbox();
  const add = (options) => box.json(repo, ["playbook", "add", "gpu"], options);
  expect([await add(), await add()]).toMatchObject([{ changed: true }, { changed: false }]);
  writeFiles(repo, { "docs/playbooks/gpu.yaml": PLAYBOOK });
  await add({ exit: 2 });
  expect(await box.json(repo, ["playbook", "check"])).toMatchObject({ problems: [], cards: 2 });
});
