import { join } from "node:path";
import { expect, test } from "vitest";
import { newToken, startService } from "../../knowledge/team/support.ts";
import { runSql } from "../../support/engines.ts";
import { approvedCase, idsOf, investigate, LOGGED, newProject, onServer, PROBED, xid } from "./support.ts";

const DOUBT = [
  "All eight are there",
  "--refutes",
  "off-bus",
  "--kind",
  "metric",
  "--source",
  "the dashboard",
];
const priors = async ({ json }, ...flags) =>
  (await json(["playbook", "cases", ...flags], { exit: [0, 3] })).cases;

onServer("cases", () => {
  test("a case counts only once it is finished, approved and past its grace, and holds no raw text", async () => {
    const west = await newProject();
    const { json, url } = west;
    west.configure({});
    const pasted = ["NVRM: Xid (PCI:0000:3b:00): 79", ...LOGGED.slice(1), "--excerpt", "raw line"];
    const task = await investigate(west, LOGGED, PROBED, pasted);
    await json(["case", "approve", task, "--yes"], { exit: 2 });
    await json(["done", task, "Replaced the riser of GPU-7, at 10.1.2.3."]);
    await json(["case", "approve", task], { exit: 2 });
    expect(await json(["case", "list"])).toMatchObject({ waiting: [{ task, lacks: [] }], cases: [] });

    const approved = (await json(["case", "approve", task, "--yes"])).case;
    expect(approved).toMatchObject({
      path: "corroborated",
      is_prior: false,
      resolution: "Replaced the riser of <node>, at <ip>.",
    });
    expect(Date.parse(approved.prior_at) - Date.parse(approved.at)).toBeCloseTo(86_400_000, -5);
    expect(JSON.stringify(await runSql(url, "SELECT * FROM waysign.cases"))).not.toMatch(
      /gpu-7|NVRM|raw line|10\.1\.2/i,
    );
    expect(await priors(west)).toEqual([]);
    await json(["package", "add", "rack", "--case", approved.id, "--yes"], { exit: 2 });

    await runSql(url, "UPDATE waysign.cases SET prior_at = now()");
    const east = west.member("east");
    const sharesOf = async (...flags) => (await priors(east, ...flags)).map(({ shares }) => shares);
    expect(await sharesOf("--set", "node=gpu-7")).toEqual([["node gpu-7"]]);
    expect(await sharesOf("--set", "node=gpu-8", "--family", "memory", "--component", "kernel")).toEqual([]);
    const toldOn = (node) => priors(east, "--family", "Hardware", "--set", `node=${node}`);
    expect([...(await toldOn("gpu-7")), ...(await toldOn("gpu-8"))]).toMatchObject([
      { title: "Lost a GPU on gpu-7", resolution: "Replaced the riser of gpu-7, at <ip>." },
      { title: "Lost a GPU on <node>", resolution: "Replaced the riser of <node>, at <ip>." },
    ]);
    expect((await east.json(["playbook", "cases", "--family", "hardwire"], { exit: 3 })).warnings).toEqual([
      "No playbook here has the family hardwire.",
    ]);
    expect((await east.json(["playbook", "components", "driver"])).cases).toMatchObject([
      { shares: ["component driver", "family hardware"] },
    ]);
  });

  test("what falls short stays with its reason, and can be reviewed again", async () => {
    const west = await newProject();
    const { json } = west;
    const task = await investigate(west, LOGGED);
    await json(["done", task, "Reseated."]);
    const { id } = (await json(["case", "approve", task, "--yes"], { exit: 2 })).case;
    expect(await json(["case", "list"])).toMatchObject({
      waiting: [],
      cases: [{ status: "short", reasons: { length: 2 } }],
    });
    expect(await priors(west)).toEqual([]);

    await west.member("east").json(["case", "approve", id, "--single-claim", "--yes"]);
    expect(await priors(west)).toMatchObject([{ path: "single_claim" }]);
    await json(["evidence", task, ...PROBED]);
    expect((await json(["case", "approve", task, "--yes"])).case.path).toBe("corroborated");
    await json(["case", "reject", id, "It was the power supply.", "--yes"]);
    expect(await priors(west)).toEqual([]);
    expect((await json(["case", "show", id])).reviews.map(({ status }) => status)).toEqual([
      "short",
      "approved",
      "approved",
      "rejected",
    ]);
    expect((await json(["audit"])).entries.map(({ action }) => action)).toEqual([
      "rejected",
      "approved",
      "approved",
      "held",
    ]);
  });

  test("through a service only an admin approves, and any writer's contradiction suspends a case", async () => {
    const west = await newProject();
    await west.json(["sync"]);
    const [admin, writer, service] = [
      await newToken(west, "boss", "--admin"),
      await newToken(west, "bot"),
      await startService(west),
    ];
    const north = west.member("north", { WAYSIGN_SERVICE_URL: service.url, WAYSIGN_SERVICE_TOKEN: admin });
    const { task, id } = await approvedCase(north);
    await north.json(["package", "add", "rack", "--case", id, "--yes"]);
    expect((await service.api(writer, "playbook/cases", { set: ["node=gpu-7"] })).body.cases).toMatchObject([
      { id },
    ]);

    const asWriter = { env: { WAYSIGN_SERVICE_TOKEN: writer } };
    await north.json(["package", "set", "rack", "active", "--yes"], { ...asWriter, exit: 5 });
    expect((await north.json(["evidence", task, ...DOUBT], asWriter)).warnings).toEqual([
      expect.stringContaining("no longer counts"),
    ]);
    expect((await west.json(["package", "list"])).packages).toMatchObject([{ cases: [] }]);
    await north.json(["case", "approve", task, "--yes"], { ...asWriter, exit: 5 });
    await west.json(["case", "approve", id, "--single-claim", "--yes"], { exit: 2 });
  });

  test("cases and packages come back from a backup, follow a merge, and are forgotten", async () => {
    const west = await newProject();
    const { id } = await approvedCase(west);
    await west.json(["package", "add", "rack", "--case", id, "--phrase", "riser", "--yes"]);
    const file = join(west.box.folder("backups"), "all.jsonl");
    await west.json(["db", "backup", file]);
    const embedded = { env: west.box.machine() };
    const clone = west.box.clone(west.repo);
    await west.box.json(clone, ["db", "restore", file], embedded);
    expect((await west.box.json(clone, ["package", "list"], embedded)).packages).toMatchObject([
      { cases: [{ id }] },
    ]);

    const other = west.box.repo({}, "https://git.example/team/other.git");
    await west.box.json(other, ["sync"], { env: west.env });
    await west.json(["project", "link", "git.example/team/other", "--yes"]);
    expect((await west.box.json(other, ["package", "list"], { env: west.env })).packages).toMatchObject([
      { cases: [{ id }] },
    ]);

    expect(await west.json(["forget", "--since", "1h", "--yes"])).toMatchObject({ cases: 1 });
    await west.json(["db", "restore", file]);
    expect((await west.json(["case", "list"])).cases).toEqual([]);
  });
});

onServer("packages", () => {
  test("each mode ignores, records or merges shadow and active packages as documented", async () => {
    const west = await newProject();
    const { id } = await approvedCase(west);
    await west.json([
      "package",
      "add",
      "rack",
      "--case",
      id,
      "--family",
      "memory",
      "--phrase",
      "riser",
      "--phrase",
      "loose",
      "--yes",
    ]);
    const east = west.member("east");
    const recall = (mode) => east.recall(`${xid(79)}error: loose riser`, { env: { WAYSIGN_PACKAGES: mode } });
    const recorded = async () => (await east.json(["package", "list"])).packages[0].would_have_matched;
    const [own, packaged] = ["off-bus", `rack.${id}`];
    const outline = async (mode) => {
      const packet = await recall(mode);
      return [packet.leading_family, idsOf(packet), packet.hints.length];
    };

    expect([await outline("off"), await recorded()]).toEqual([["hardware", [own], 0], 0]);
    expect([await outline("shadow"), await recorded()]).toEqual([["hardware", [own], 0], 1]);
    expect([await outline(undefined), await recorded()]).toEqual([["hardware", [own], 1], 2]);
    expect(await recall("authoritative")).toMatchObject({
      leading_family: "memory",
      matches: [{ id: packaged, package: "rack", probes: [], checks: [] }, { id: own }],
    });

    // Adding it again must leave its family and its phrases, on which all that follows rests.
    await west.json(["package", "add", "rack", "--case", id, "--yes"]);
    await west.json(["package", "set", "rack", "active"], { exit: 2 });
    await west.json(["package", "set", "rack", "active", "--yes"]);
    expect(await outline("assist")).toEqual(["memory", [packaged, own], 0]);
    expect(await outline("shadow")).toEqual(["hardware", [own], 0]);
    const away = { env: { WAYSIGN_DATABASE_URL: `${west.url}_gone` }, input: "error: riser", exit: 0 };
    expect((await east.json(["recall", "--set", "node=gpu-9"], away)).matches).toMatchObject([
      {
        title: "Lost a GPU on gpu-9",
        probes: [{ check: "ssh gpu-9 nvidia-smi -L" }],
        fixes: [{ text: "Replaced the riser of gpu-9, at <ip>." }],
      },
    ]);
  });

  test("a family outside the vocabulary is refused, and a novel one matches without leading", async () => {
    const west = await newProject();
    const { id } = await approvedCase(west, [LOGGED.with(2, "novel_riser")], "--single-claim");
    const add = (flags, exit) =>
      west.json(["package", "add", "rack", "--case", id, "--yes", ...flags], { exit });
    await add(["--family", "gremlins"], 2);
    await add([], 0);
    await west.json(["package", "set", "rack", "active", "--yes"]);
    expect(await west.recall(xid(79))).toMatchObject({
      leading_family: "hardware",
      matches: [
        { id: "off-bus" },
        { family: "novel_riser", warnings: [expect.stringContaining("single claim")] },
      ],
    });

    await add(["--family", "memory"], 0);
    west.box.commit(west.cwd, { "docs/playbooks/gpu.yaml": "families: [{ id: hardware }]" });
    expect(await west.recall(xid(79))).toMatchObject({
      matches: [],
      warnings: [expect.stringContaining("family memory")],
    });
  });
});
