// What an ordinary token can and cannot do to a fix.
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fixStateOf } from "../../../src/fixes/board-copy/fixes/offer.ts";
import { byRank } from "../../../src/fixes/trust.ts";
import { OUTCOMES } from "../../../src/knowledge/model/events.ts";
import { guardedKnowledge } from "../../../src/surfaces/service/guarded-knowledge.ts";
import { engines, hasServer, newServerDatabase, openForSuite } from "../../support/engines.ts";
import {
  actor,
  event,
  failureEvent,
  fixEvent,
  joinProject,
  outcomeEvent,
  revisionEvent,
} from "../../support/events.ts";
import { missingModule } from "../../support/sandbox.ts";
import { times } from "../../support/scratch.ts";
import { newTeam, newToken, startService } from "./support.ts";

const verdictOn = ({ payload: { fixId, versionId } }, verdict) =>
  event("review", { fixId, versionId, verdict });
const votesOn = (fix, outcome, count) =>
  times(count, () => outcomeEvent(fix, randomUUID(), outcome, randomUUID()));

describe.each(engines.filter(({ available }) => available))("tokens on the $name engine", (engine) => {
  const { knowledge } = openForSuite(engine);

  /** One project, as an admin and two ordinary tokens reach it. */
  async function newProject() {
    const named = { name: `git.example/${randomUUID()}`, roots: ["a".repeat(40)] };
    async function holder(name, access) {
      const guarded = guardedKnowledge(knowledge, { name, access, projects: [], namespaces: [] }, String);
      const board = await joinProject(guarded, named);
      const absorb = (...records) =>
        guarded.absorb({ projectId: board.projectId, records, restoreId: randomUUID(), actor });
      return { ...board, absorb };
    }
    const [lead, bob, eve] = [
      await holder("lead", "admin"),
      await holder("bob", "write"),
      await holder("eve", "write"),
    ];
    const stored = async () => (await lead.failure("boom")).fixes[0].fix;
    async function record() {
      const records = [];
      await knowledge.dump({ projectId: lead.projectId }, async (page) => void records.push(...page));
      return records.find(({ kind }) => kind === "fix");
    }
    return { lead, bob, eve, stored, record };
  }

  async function withApproved(more = {}) {
    const project = await newProject();
    const fix = fixEvent("boom", "npm ci", more);
    await project.lead.push(fix, verdictOn(fix, "approved"));
    return { ...project, fix };
  }

  test("a token has one vote, whatever agents, episodes and tokens its events name", async () => {
    const { eve, fix, stored } = await withApproved();
    const claimed = votesOn(fix, "failure", 5).map((one, n) => ({
      ...one,
      payload: { ...one.payload, token: `t${n}` },
    }));
    await eve.push(failureEvent("boom"), ...claimed);
    expect(await stored()).toMatchObject({
      successes: 0,
      failures: 1,
      reports: { successes: 0, failures: 5 },
    });
    expect(fixStateOf(await stored())).toBe("offered");
  });

  test("a token's vote is what most of its agents say, in any history", async () => {
    const vote = fc.record({ who: fc.nat(1), agent: fc.nat(3), outcome: fc.constantFrom(...OUTCOMES) });
    const agrees = async (votes) => {
      const { bob, eve, fix, stored } = await withApproved();
      const said = [new Map(), new Map()];
      for (const [n, { who, agent, outcome }] of votes.entries()) {
        const cast = outcomeEvent(fix, `agent ${agent}`, outcome);
        await [bob, eve][who].push({
          ...cast,
          payload: { ...cast.payload, at: new Date(n * 1000).toISOString() },
        });
        said[who].delete(agent);
        if (outcome !== "unknown") said[who].set(agent, outcome === "success" ? 1 : -1);
      }
      const signs = said.map((agents) => {
        const outcomes = [...agents.values()];
        return Math.sign(outcomes.reduce((sum, one) => sum + one, 0)) || outcomes.at(-1);
      });
      const count = (sign) => signs.filter((one) => one === sign).length;
      expect(await stored()).toMatchObject({ successes: count(1), failures: count(-1) });
    };
    await fc.assert(fc.asyncProperty(fc.array(vote, { maxLength: 10 }), agrees), { numRuns: 15 });
  });

  test("one token retires only its own unapproved fix, and its agents' successes decide a tie", async () => {
    const { lead, bob, eve, stored } = await newProject();
    const fix = fixEvent("boom", "npm ci");
    await bob.push(fix);
    await eve.push(...votesOn(fix, "failure", 4));
    expect(fixStateOf(await stored())).toBe("offered");
    await bob.push(...votesOn(fix, "failure", 3));
    expect(fixStateOf(await stored())).toBe("failing");
    await lead.push(verdictOn(fix, "approved"));
    expect([fixStateOf(await stored()), (await stored()).failures]).toEqual(["offered", 2]);

    const [proven, newer] = [
      fixEvent("bang", "proven"),
      fixEvent("bang", "newer", { at: new Date().toISOString() }),
    ];
    await bob.push(proven, newer, ...votesOn(proven, "success", 6), ...votesOn(newer, "success", 1));
    expect((await bob.failure("bang")).fixes.map((one) => one.fix).sort(byRank)).toMatchObject([
      { text: "proven", trust: 0.6 },
      { text: "newer", trust: 0.6 },
    ]);
  });

  test("finding a fix again, and a count from a board's copy, are that token's one vote too", async () => {
    const { eve, fix, stored } = await withApproved({ origin: "observed", authorId: "first" });
    await eve.push(...times(4, (n) => event("fix", { ...fix.payload, authorId: `other ${n}` })));
    expect((await stored()).successes).toBe(1);
    await eve.push(fixEvent("bang", "mine", { tally: { successes: 500, failures: 0, at: fix.payload.at } }));
    expect((await eve.failure("bang")).fixes[0].fix.successes).toBe(1);
  });

  test("an ordinary token does not wipe out the votes that an admin's board has brought back", async () => {
    const { eve, fix, stored } = await withApproved({
      tally: { successes: 5, failures: 0, at: new Date().toISOString() },
    });
    await eve.push(...votesOn(fix, "success", 5));
    expect((await stored()).successes).toBe(6);
  });

  test("a revision waits, however it is sent, and is neither searched nor offered", async () => {
    const { lead, eve, fix, stored } = await withApproved();
    const revision = revisionEvent(fix, "drop the wombat");
    const parentless = event("fix", {
      ...revision.payload,
      versionId: randomUUID(),
      parentId: null,
      agent: "lead",
    });
    await eve.push(revision, parentless);
    expect(await stored()).toMatchObject({
      text: "npm ci",
      approved: true,
      token: "lead",
      revision: { version: 3, agent: "lead", token: "eve" },
    });
    const { projectId } = lead;
    const found = () =>
      knowledge.similar({ projectId, limit: 3, onlyFixed: true, query: { kind: "words", text: "wombat" } });
    expect([await found(), await knowledge.awaitingReview({ projectId, limit: 5 })]).toMatchObject([
      [],
      [{}],
    ]);

    await lead.push(verdictOn(parentless, "rejected"));
    expect(await stored()).toMatchObject({ version: 1, rejected: false, revision: { version: 2 } });
    await lead.push(verdictOn(revision, "approved"));
    expect([await stored(), await found()]).toMatchObject([{ version: 2, approved: true }, [{}]]);
    await lead.push(verdictOn(revision, "rejected"));
    expect(await stored()).toMatchObject({ version: 2, rejected: true });
  });

  test("a revision also waits where it came before the approval, or would offer a rejected change again", async () => {
    const { lead, eve, stored } = await newProject();
    const change = { files: [], commands: ["npm ci"], marks: [], deadEnds: [], tookMs: 1 };
    const fix = fixEvent("boom", "npm ci", { change });
    await eve.push(
      fix,
      event("fix", { ...revisionEvent(fix, "other").payload, change: { ...change, commands: [] } }),
    );
    for (const verdict of ["approved", "rejected"]) {
      await lead.push(verdictOn(fix, verdict));
      expect(await stored()).toMatchObject({ version: 1, [verdict]: true, change, revision: { version: 2 } });
    }
  });

  test("history from an ordinary token is one vote, names that token, and moves no version", async () => {
    const { lead, eve, stored, record } = await newProject();
    const first = fixEvent("boom", "old");
    const second = revisionEvent(first, "npm ci");
    await lead.push(first, verdictOn(first, "approved"), second, verdictOn(second, "approved"));
    const honest = await record();
    const [one, two] = honest.versions;
    const votes = times(4, (n) => ({
      agentId: `x${n}`,
      episode: "",
      outcome: "failure",
      at: one.at,
      token: `t${n}`,
    }));
    const added = (verdict) => ({ ...one, versionId: randomUUID(), text: "mine", verdict, token: "lead" });
    await eve.absorb({ ...honest, versions: [{ ...two, votes }, one, added("approved"), added("rejected")] });
    expect(await stored()).toMatchObject({
      text: "npm ci",
      approved: true,
      failures: 1,
      revision: { text: "mine", token: "eve", approved: false },
    });
  });

  test.each([
    ["lead", "bob"],
    ["bob", "lead"],
  ])("history that %s and then %s bring counts once", async (...order) => {
    const project = await newProject();
    const { fixId, sighting, ...version } = fixEvent("boom", "npm ci").payload;
    const votes = times(3, (n) => ({ agentId: `a${n}`, episode: "", outcome: "success", at: version.at }));
    const history = {
      kind: "fix",
      fixId,
      sighting,
      global: false,
      versions: [{ ...version, verdict: null, votes }],
    };
    for (const name of order) await project[name].absorb(history);
    expect((await project.stored()).successes).toBe(3);
  });
});

describe.runIf(hasServer)("through a real service", () => {
  const ZOD = missingModule("zod");

  async function approvedAndRevised() {
    const { box, member } = await newTeam();
    const lead = member("lead");
    const token = await newToken(lead, "eve");
    const service = await startService(lead);
    const mate = member("mate", { WAYSIGN_SERVICE_URL: service.url, WAYSIGN_SERVICE_TOKEN: token });
    const { id, fingerprint } = await lead.recordWithFix(ZOD, "npm ci");
    await lead.json(["approve", id, "--yes"]);
    await lead.json(["sync"]);
    await mate.json(["sync"]);
    const revised = await mate.json(["fix", fingerprint, "drop the import", "--revise", id], { as: "lead" });
    const shown = async (who = lead) => (await who.json(["show", fingerprint])).failure;
    return { box, member, lead, mate, service, token, id, fingerprint, revised, shown };
  }

  test("agents keep getting the approved words, also on the reviser's board, and people see both", async () => {
    const { lead, mate, service, token, id, fingerprint, revised, shown } = await approvedAndRevised();
    const waiting = {
      id,
      version: 2,
      text: "drop the import",
      state: "waiting",
      current: { text: "npm ci" },
    };
    expect(revised.fix).toMatchObject(waiting);
    for (const as of ["x1", "x2", "x3"]) await mate.json(["feedback", id, "--outcome", "failure"], { as });
    const offline = await mate.json(["recall", "--offline"], { input: ZOD });
    await mate.json(["sync"]);
    await service.api(token, "record", { as: "lead", events: [{ output: ZOD }] });
    await service.api(token, "feedback", { as: "x4", fix: id, outcome: "failure" });
    const again = await service.api(token, "fix", { fingerprint, revise: id, text: "drop the import" });
    expect(again.body).toMatchObject({ changed: false, fix: waiting });
    for (const packet of [offline, (await service.api(token, "recall", { text: ZOD })).body]) {
      expect(packet.matches[0].fixes).toMatchObject([{ text: "npm ci", approved: true, failures: 1 }]);
      expect(JSON.stringify(packet)).not.toContain("drop the import");
    }

    const { fixes, recent } = await shown();
    expect([fixes[0].revision, recent[0]]).toMatchObject([waiting, { agent: "lead", token: "eve" }]);
    expect((await lead.json(["list", "--kind", "pending"])).revisions).toMatchObject([waiting]);
    expect((await lead.cli(["review"])).stdout).toMatch(
      /npm ci.*by lead \(token eve\).*drop the import.*--version 2/s,
    );

    await lead.json(["approve", id, "--yes"]);
    expect((await shown()).fixes).toMatchObject([
      { version: 2, approved: true, token: "eve", earlier_versions: [{ text: "npm ci" }] },
    ]);
  });

  test("a backup keeps the votes by token, and the approved version beside its rejected revision", async () => {
    const { box, member, lead, mate, id, shown } = await approvedAndRevised();
    for (const as of ["x1", "x2"]) await mate.json(["feedback", id, "--outcome", "success"], { as });
    await mate.json(["sync"]);
    await lead.json(["sync"]);
    expect((await lead.cli(["reject", id, "--version", "2", "--yes"])).stdout).toContain(
      "stays at version 1",
    );
    const before = await shown();
    expect(before.fixes).toMatchObject([
      { text: "npm ci", state: "offered", successes: 1, earlier_versions: [{ version: 2, rejected: true }] },
    ]);

    const file = join(box.root, "backup.jsonl");
    await lead.json(["db", "backup", file]);
    const other = member("other", { WAYSIGN_DATABASE_URL: await newServerDatabase() });
    await other.json(["db", "restore", file]);
    expect(await shown(other)).toEqual(before);
  });
});
