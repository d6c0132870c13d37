import { describe, expect, test } from "vitest";
import { DAY } from "../../src/core/time/duration.ts";
import { engines, openForSuite, tablesWith } from "../support/engines.ts";
import { actor, daysAgo, failureEvent, fixEvent, joinProject, sampleOccurrence } from "../support/events.ts";

for (const engine of engines) {
  describe.runIf(engine.available)(engine.name, () => {
    const { db, knowledge } = openForSuite(engine);

    async function prune(isRoutine = false) {
      while (await knowledge.prune({ isRoutine, actor }));
    }

    test("a sample goes after 7 days, and its occurrence still counts", async () => {
      const project = await joinProject(knowledge);
      const running = (command, days) =>
        failureEvent("boom", { at: daysAgo(days), sighting: { ...sampleOccurrence("boom"), command } });
      await project.push(running("make koala", 8), running("make emu", 6));
      expect(await knowledge.prunable({})).toMatchObject({ samples: 1, payloads: 1, failures: 0 });
      await prune();
      expect(await tablesWith(db, "koala")).toEqual([]);
      expect(await tablesWith(db, "make emu")).toContain("occurrences");
      expect((await project.failure("boom")).failure.occurrences).toBe(2);
    });

    test("a failure goes 90 days after it was last seen, unless it has a fix", async () => {
      const project = await joinProject(knowledge);
      const [old, recent] = [{ at: daysAgo(91) }, { at: daysAgo(89) }];
      const gone = failureEvent("bilby", old);
      await project.push(
        gone,
        failureEvent("again", old),
        failureEvent("again", recent),
        failureEvent("fixed", old),
        fixEvent("fixed", "npm ci", old),
        fixEvent("expired", "edit it", { ...old, origin: "observed", quietUntil: daysAgo(61) }),
      );
      await prune();
      await project.push(gone);
      const kept = await knowledge.failures({ projectId: project.projectId, limit: 10 });
      expect(kept.map(({ headline }) => headline)).toEqual(["again", "fixed"]);
      expect(await tablesWith(db, "bilby")).toEqual([]);
      expect((await project.pull()).changes).toHaveLength(1);
    });

    test("the audit log keeps a year, or what the knowledge base is told", async () => {
      const project = await joinProject(knowledge);
      for (const [host, days] of [
        ["older", 366],
        ["newer", 364],
      ]) {
        await project.forget({ host });
        await db.query("UPDATE audit SET at = $1::text::timestamptz WHERE subject LIKE $2", [
          daysAgo(days),
          `%${host}%`,
        ]);
      }
      await prune();
      expect((await project.audit()).map(({ subject }) => subject)).toEqual([
        expect.stringContaining("newer"),
      ]);
      expect(await knowledge.setRetention({ days: { audit: 30 }, actor })).toEqual({
        samples: 7,
        failures: 90,
        audit: 30,
        tasks: 365,
      });
      await prune();
      expect(await project.audit()).toEqual([]);
    });

    test("the routine runs once a day, and not at once after a leap of the clock", async () => {
      const project = await joinProject(knowledge);
      await project.push(failureEvent("boom", { at: daysAgo(100) }));
      async function leftWhenLastRun(days) {
        const routine = JSON.stringify({ doneAtMs: Date.now() - days * DAY });
        await db.query("UPDATE knowledge_base SET routine = $1::text::jsonb", [routine]);
        await prune(true);
        return (await project.stats()).failures;
      }
      expect([await leftWhenLastRun(0.5), await leftWhenLastRun(400), await leftWhenLastRun(1.5)]).toEqual([
        1, 1, 0,
      ]);
    });
  });
}
