import { describe, expect, test } from "vitest";
import { fixStateOf } from "../../src/fixes/board-copy/fixes/offer.ts";
import { engines, openForSuite } from "../support/engines.ts";
import {
  event,
  failureEvent,
  fingerprintOf,
  fixEvent,
  joinProject,
  outcomeEvent,
} from "../support/events.ts";

const EXPIRY = "2026-01-31T00:00:00.000Z";
const change = { files: ["a"], commands: [], marks: ["1"], deadEnds: [], tookMs: 90_000 };
const observed = (headline, more = {}) =>
  fixEvent(headline, "Changed a", {
    origin: "observed",
    authorId: "east",
    change,
    quietUntil: EXPIRY,
    ...more,
  });

for (const engine of engines) {
  describe.runIf(engine.available)(engine.name, () => {
    const { knowledge } = openForSuite(engine);

    const pulled = async (project) => (await project.pull()).changes[0].fix;

    test("a quiet fix expires, unless another agent hits its failure in time", async () => {
      const project = await joinProject(knowledge);
      const later = Date.parse(EXPIRY) + 1;
      await project.push(observed("boom"), failureEvent("boom", { agentId: "east" }));
      await project.push(failureEvent("boom", { agentId: "west", at: new Date(later).toISOString() }));
      const fix = await pulled(project);
      expect([fix.change, fixStateOf(fix, later - 2), fixStateOf(fix, later)]).toEqual([
        change,
        "quiet",
        "expired",
      ]);
      await project.push(failureEvent("boom", { agentId: "west" }));
      expect(fixStateOf(await pulled(project), later)).toBe("offered");
    });

    test("the same change from a second machine confirms the fix, once", async () => {
      const project = await joinProject(knowledge);
      const first = observed("boom");
      const again = (authorId) => observed("boom", { ...first.payload, authorId });
      await project.push(first, again("east"), again("west"), again("west"));
      expect(await pulled(project)).toMatchObject({ version: 1, successes: 1 });
      expect(await project.stats()).toMatchObject({ fixes: { observed: 1, recorded: 0 }, savedMs: 90_000 });
    });

    test("retries are counted, and flaky failures reach every board", async () => {
      const project = await joinProject(knowledge);
      const retry = (headline, passed) => event("retry", { fingerprint: fingerprintOf(headline), passed });
      await project.push(
        failureEvent("boom"),
        failureEvent("bang"),
        retry("boom", false),
        retry("boom", true),
        retry("bang", false),
      );
      const { flaky } = await joinProject(knowledge, {
        name: project.project.name,
        projectId: project.projectId,
      });
      expect(flaky).toEqual([{ fingerprint: fingerprintOf("boom"), tried: 2, passed: 1 }]);
    });

    test("only fixes that have worked make a proposal, and no other project can judge one", async () => {
      const [ours, theirs] = [await joinProject(knowledge), await joinProject(knowledge)];
      const [mine, other] = [observed("everywhere"), fixEvent("everywhere", "Upgrade")];
      const waiting = () => knowledge.awaitingReview({ projectId: ours.projectId, limit: 9 });
      await ours.push(mine);
      await theirs.push(other);
      expect(await waiting()).toEqual([]);
      await theirs.push(outcomeEvent(other, "west", "success"));
      expect(await waiting()).toMatchObject([{ fix: { id: mine.payload.fixId }, workedIn: 2 }]);
      const { fixId, versionId } = mine.payload;
      expect(
        (await theirs.push(event("review", { fixId, versionId, verdict: "rejected" }))).refusals,
      ).toHaveLength(1);
    });
  });
}
