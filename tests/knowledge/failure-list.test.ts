// Which failures count as having a fix, in lists and in statistics.
import { describe, expect, test } from "vitest";
import { fixStateOf } from "../../src/fixes/board-copy/fixes/offer.ts";
import { linkOf } from "../../src/knowledge/model/links.ts";
import { engines, openForSuite } from "../support/engines.ts";
import {
  actor,
  daysAgo,
  event,
  failureEvent,
  fingerprintOf,
  fixEvent,
  joinProject,
  outcomeEvent,
  sampleOccurrence,
} from "../support/events.ts";
import { times } from "../support/scratch.ts";

const change = { files: [], commands: ["npm ci"], marks: [], deadEnds: [], tookMs: 1, kind: "setup" };
const verdictOn = ({ payload: { fixId, versionId } }, verdict) =>
  event("review", { fixId, versionId, verdict });
const withCause = (headline) => ({
  sighting: sampleOccurrence(headline, { causes: [{ key: "a1b2c3d4e5f6", text: "shared" }] }),
});

describe.each(engines.filter(({ available }) => available))("on the $name engine", (engine) => {
  const { knowledge } = openForSuite(engine);

  test("a failure has a fix only if one is offered: its own, a linked failure's, or its cause's", async () => {
    const project = await joinProject(knowledge);
    const { projectId } = project;
    const unsafe = { origin: "observed", change: { ...change, doubt: "unsafe" } };
    const byState = {
      offered: fixEvent("offered", "Do this"),
      quiet: fixEvent("quiet", "Ran it", { origin: "observed", change, quietUntil: daysAgo(-1) }),
      expired: fixEvent("expired", "Ran it", { origin: "observed", change, quietUntil: daysAgo(1) }),
      flagged: fixEvent("flagged", "Ran it", unsafe),
      rejected: fixEvent("rejected", "Do that"),
      failing: fixEvent("failing", "Do the other"),
    };
    const vouched = fixEvent("vouched", "Ran it", unsafe);
    await project.push(
      ...Object.values(byState),
      vouched,
      verdictOn(vouched, "approved"),
      verdictOn(byState.rejected, "rejected"),
      ...times(3, (index) => outcomeEvent(byState.failing, `agent-${index}`, "failure")),
      fixEvent("origin", "Do this", withCause("origin")),
      failureEvent("sibling", withCause("sibling")),
      ...["near", "far", "rejected", "rejected"].map((headline) => failureEvent(headline)),
    );
    for (const [one, other] of [
      ["offered", "near"],
      ["near", "far"],
    ])
      await knowledge.setLink({
        projectId,
        link: linkOf(fingerprintOf(one), fingerprintOf(other)),
        linked: true,
        actor,
      });

    for (const state of Object.keys(byState)) {
      const { failure, fixes } = await project.failure(state);
      expect([failure.fixCounts[0].state, fixStateOf(fixes[0].fix)]).toEqual([state, state]);
    }
    const headlines = (failures) => failures.map(({ headline }) => headline).sort();
    const only = async (filter) =>
      headlines((await knowledge.findFailures({ projectId, words: [], filter, limit: 50 })).failures);
    const fixed = ["far", "near", "offered", "origin", "quiet", "sibling", "vouched"];
    const unfixed = ["expired", "failing", "flagged", "rejected"];
    const all = await knowledge.failures({ projectId, limit: 50 });
    expect(headlines(all.filter(({ fixCount }) => fixCount === 1))).toEqual(fixed);
    expect([await only("fixed"), await only("unfixed"), await only("flagged")]).toEqual([
      fixed,
      unfixed,
      ["flagged"],
    ]);
    expect(headlines(await knowledge.unfixed({ projectId, limit: 50 }))).toEqual(unfixed);
    expect(headlines(all.filter(({ fixCounts }) => fixCounts[0].isByCause))).toEqual(["sibling"]);
    expect(await project.stats()).toMatchObject({
      failuresWithFix: fixed.length,
      fixesWithheld: 4,
      offenders: [{ headline: "rejected", fixes: 0 }],
    });
  });

  test("words, order and paging apply to all failures, and the total counts every page", async () => {
    const project = await joinProject(knowledge);
    const headlines = times(
      12,
      (index) => `${index % 2 ? "Disk 100% full" : "Disk 1000 full"} ${"x".repeat(index + 1)}`,
    );
    await project.push(
      ...[...headlines, headlines[1], headlines[1], headlines[3]].map((one) => failureEvent(one)),
    );
    const request = {
      projectId: project.projectId,
      words: ["FULL", "100%", "node"],
      order: "repeats",
      limit: 1,
    };
    expect(await knowledge.findFailures({ ...request, offset: 1 })).toMatchObject({
      total: 6,
      failures: [{ headline: headlines[3], occurrences: 2 }],
    });
    expect(await knowledge.findFailures({ ...request, offset: 6 })).toEqual({ total: 6, failures: [] });
  });
});
