import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { GLOBAL_SCOPE } from "../../src/core/workspace/project-names.ts";
import { engines, openForSuite, tablesWith } from "../support/engines.ts";
import {
  actor,
  daysAgo,
  failureEvent,
  fingerprintOf,
  fixEvent,
  joinProject,
  outcomeEvent,
  revisionEvent,
  sampleOccurrence,
} from "../support/events.ts";

const only = (headline) => ({ fingerprints: [fingerprintOf(headline)] });

for (const engine of engines) {
  describe.runIf(engine.available)(engine.name, () => {
    const { db, knowledge } = openForSuite(engine);

    test("a preview counts, and forgetting leaves the text in no table", async () => {
      const project = await joinProject(knowledge);
      const fix = fixEvent("quokka is missing", "feed the wombat");
      await project.push(
        failureEvent("quokka is missing"),
        fix,
        revisionEvent(fix, "feed the numbat"),
        outcomeEvent(fix, "west", "success"),
        failureEvent("another"),
      );
      const preview = { projectId: project.projectId, selection: only("quokka is missing"), actor };
      expect(await knowledge.forget(preview)).toMatchObject({ failures: 1, occurrences: 1, fixes: 1 });
      expect(await tablesWith(db, "quokka")).toContain("failures");

      await project.forget(preview.selection);
      for (const word of ["quokka", "wombat", "numbat"]) expect(await tablesWith(db, word)).toEqual([]);
      expect(await project.stats()).toMatchObject({ failures: 1, occurrences: 1 });
      expect((await project.audit())[0]).toMatchObject({ ...actor, action: "forgot" });
    });

    test("an event that is sent again stays forgotten, and a new occurrence is learned", async () => {
      const project = await joinProject(knowledge);
      const old = failureEvent("boom");
      await project.push(old);
      await project.forget(only("boom"));
      await project.push(old);
      expect(await project.failure("boom")).toBeNull();
      await project.push(failureEvent("boom"));
      expect((await project.failure("boom")).failure.occurrences).toBe(1);
    });

    test("a repeated call does not take what has come since", async () => {
      const project = await joinProject(knowledge);
      const request = { projectId: project.projectId, selection: {}, id: randomUUID(), actor };
      await knowledge.forget(request);
      await project.push(failureEvent("boom"));
      await knowledge.forget(request);
      expect((await project.stats()).failures).toBe(1);
    });

    test("a host's occurrences go with their excerpt, and the failure stays for the others", async () => {
      const project = await joinProject(knowledge);
      const sighting = sampleOccurrence("boom", { excerpt: "boom at the dingo" });
      await project.push(
        failureEvent("boom", { host: "codex", sighting }),
        failureEvent("boom", { host: "claude" }),
      );
      expect(await project.forget({ host: "Codex" })).toMatchObject({ failures: 0, occurrences: 1 });
      expect((await project.failure("boom")).failure.occurrences).toBe(1);
      expect(await tablesWith(db, "dingo")).toEqual([]);
    });

    test("a span of time takes only what lies within it", async () => {
      const project = await joinProject(knowledge);
      await project.push(...[1, 3, 5].map((days) => failureEvent(`day ${days}`, { at: daysAgo(days) })));
      const { examples } = await project.forget({ since: daysAgo(4), until: daysAgo(2) });
      expect(examples.map(({ headline }) => headline)).toEqual(["day 3"]);
      expect((await project.stats()).failures).toBe(2);
    });

    test("a project goes with its global fixes, and no other project is touched", async () => {
      const [ours, theirs] = [await joinProject(knowledge), await joinProject(knowledge)];
      await ours.push(failureEvent("boom"), fixEvent("boom", "ask the platypus", { global: true }));
      await theirs.push(failureEvent("boom"));
      await ours.forget({});
      expect(await tablesWith(db, "platypus")).toEqual([]);
      expect((await theirs.pull({ scopeId: GLOBAL_SCOPE })).changes).toEqual([]);
      expect([(await ours.stats()).failures, (await theirs.stats()).failures]).toEqual([0, 1]);
    });
  });
}
