// The knowledge base's basic behaviour. Each test runs on the embedded database and on a server.

import { describe, expect, test } from "vitest";
import { GLOBAL_SCOPE } from "../../src/core/workspace/project-names.ts";
import { trustScore } from "../../src/fixes/trust.ts";
import { ELSEWHERE } from "../../src/knowledge/limits.ts";
import { EVENT_FORMAT } from "../../src/knowledge/model/events.ts";
import { engines, openForSuite } from "../support/engines.ts";
import {
  actor,
  event,
  failureEvent,
  fingerprintOf,
  fixEvent,
  joinProject,
  outcomeEvent,
  revisionEvent,
} from "../support/events.ts";
import { times } from "../support/scratch.ts";

for (const engine of engines) {
  describe.runIf(engine.available)(engine.name, () => {
    const { db, knowledge } = openForSuite(engine);

    describe("failures", () => {
      test("an event that arrives twice counts once, in one batch or two", async () => {
        const project = await joinProject(knowledge);
        const event = failureEvent("boom");
        await project.push(event, event);
        await project.push(event);
        const { failure, occurrences } = await project.failure("boom");
        expect([failure.occurrences, occurrences.length]).toEqual([1, 1]);
      });

      test("there is one per project and fingerprint, with the span of its occurrences", async () => {
        const [ours, theirs] = [await joinProject(knowledge), await joinProject(knowledge)];
        const at = (month) => ({ at: `2026-0${month}-01T00:00:00.000Z` });
        const shared = failureEvent("boom", at(2));
        await ours.push(shared, failureEvent("boom", at(3)), failureEvent("bang"));
        await ours.push(failureEvent("boom", at(1)));
        await theirs.push(shared);

        const { failure, occurrences } = await ours.failure("boom");
        expect(failure).toMatchObject({ occurrences: 3, firstSeen: at(1).at, lastSeen: at(3).at });
        expect(occurrences.map((one) => one.at)).toEqual([at(3).at, at(2).at, at(1).at]);
        expect(await ours.stats()).toMatchObject({ failures: 2, occurrences: 4, fixes: { recorded: 0 } });
        expect(await theirs.stats()).toMatchObject({ failures: 1, occurrences: 1 });
        expect(await theirs.failure("bang")).toBeNull();
      });

      test("text stays text", async () => {
        const project = await joinProject(knowledge);
        const text = `'); DROP TABLE fixes; -- $1 \\ "{a,b}" 数据库 🙂`;
        await project.push(failureEvent(text), fixEvent(text, text));
        const { failure, fixes } = await project.failure(text);
        expect([failure.headline, fixes[0].fix.text]).toEqual([text, text]);
      });

      test("they are listed newest first, up to a limit", async () => {
        const project = await joinProject(knowledge);
        await project.push(
          ...times(3, (n) => failureEvent(`boom ${n}`, { at: `2026-01-0${n + 1}T00:00:00Z` })),
        );
        const headlines = async (page) =>
          (await knowledge.failures({ projectId: project.projectId, ...page })).map((one) => one.headline);
        expect(await headlines({ limit: 2 })).toEqual(["boom 2", "boom 1"]);
        expect(await headlines({ limit: 2, only: [fingerprintOf("boom 0")] })).toEqual(["boom 0"]);
      });
    });

    describe("events", () => {
      test("they cannot be changed or deleted, and still count once after their payload is erased", async () => {
        const project = await joinProject(knowledge);
        const event = failureEvent("boom");
        await project.push(event);
        for (const change of [
          "UPDATE events SET kind = 'fix'",
          "UPDATE events SET payload = '{}'",
          "DELETE FROM events",
        ]) {
          await expect(db.query(`${change} WHERE id = $1`, [event.id])).rejects.toThrow(/immutable/);
        }
        await expect(db.query("TRUNCATE events")).rejects.toThrow(/immutable/);
        await db.query("UPDATE events SET payload = NULL WHERE id = $1", [event.id]);
        await project.push(event);
        expect((await project.stats()).occurrences).toBe(1);
      });

      test("one that can never be accepted is refused, and blocks no other", async () => {
        const project = await joinProject(knowledge);
        const bad = [
          { ...failureEvent("boom"), payload: { nonsense: true } },
          failureEvent("a NUL \0 is no text"),
          outcomeEvent(fixEvent("boom", "never sent"), "east", "success"),
        ];
        const pushed = await project.push(failureEvent("boom"), bad[0], bad[1], failureEvent("boom"), bad[2]);
        expect(pushed.position).toBe(5);
        expect(pushed.refusals.map(({ id }) => id)).toEqual(bad.map(({ id }) => id));
        expect((await project.stats()).occurrences).toBe(2);
        expect((await project.pull()).seenPosition).toBe(5);
      });

      test("one of a newer format waits, with all behind it", async () => {
        const project = await joinProject(knowledge);
        const newer = { ...failureEvent("boom"), format: EVENT_FORMAT + 1 };
        expect(await project.push(failureEvent("boom"), newer, failureEvent("boom"))).toEqual({
          position: 1,
          duplicates: 0,
          refusals: [],
        });
      });
    });

    describe("fixes", () => {
      test("the knowledge base numbers versions, also two made from one parent", async () => {
        const project = await joinProject(knowledge);
        const first = fixEvent("boom", "one");
        await project.push(first, revisionEvent(first, "two"), revisionEvent(first, "three"));
        const [{ fix, earlier }] = (await project.failure("boom")).fixes;
        expect([fix, ...earlier].map(({ version, text }) => `${version} ${text}`)).toEqual([
          "3 three",
          "2 two",
          "1 one",
        ]);
      });

      test("a lookup gives the same fixes as the failure's detail, whether or not one is revised", async () => {
        const project = await joinProject(knowledge);
        const [first, other] = [fixEvent("boom", "one"), fixEvent("boom", "another")];
        const { fixId, versionId, sighting } = first.payload;
        const request = { projectId: project.projectId, value: sighting.failure.fingerprint, limit: 3 };
        const byId = (fixes) => Object.fromEntries(fixes.map((fix) => [fix.id, fix]));
        const steps = [
          [failureEvent("boom")],
          [first, other, outcomeEvent(other, "east", "success")],
          [event("review", { fixId, versionId, verdict: "approved" })],
          [revisionEvent(first, "two")],
          [revisionEvent(other, "yet another"), revisionEvent(other, "the last")],
        ];
        for (const events of steps) {
          expect((await project.push(...events)).refusals).toEqual([]);
          const [{ fixes }] = (await knowledge.lookUp(request)).found;
          expect(byId(fixes)).toEqual(byId((await project.failure("boom")).fixes.map(({ fix }) => fix)));
        }
      });

      test("the same fix from two machines is one, and does not undo a revision", async () => {
        const project = await joinProject(knowledge);
        const first = fixEvent("boom", "one");
        await project.push(first, revisionEvent(first, "two"), { ...first, id: "from elsewhere" });
        const { fixes } = await project.failure("boom");
        expect(fixes.map(({ fix }) => [fix.version, fix.text])).toEqual([[2, "two"]]);
      });

      test("another machine's occurrence is reported, however often this one has hit the failure since", async () => {
        const project = await joinProject(knowledge);
        const seenOn = (machine, secondsAgo) =>
          failureEvent("boom", {
            machine,
            machineId: machine,
            at: new Date(Date.now() - secondsAgo * 1000).toISOString(),
          });
        const elsewhere = () => knowledge.elsewhere({ projectId: project.projectId, machineId: "desk" });
        await project.push(
          seenOn("laptop", 60),
          ...times(ELSEWHERE.occurrencesRead, () => seenOn("desk", 30)),
        );
        expect(await elsewhere()).toMatchObject([{ machine: "laptop" }]);
      });

      test("a rejected fix takes no place among the lookalikes", async () => {
        const project = await joinProject(knowledge);
        const text = "cannot open the ledger for writing";
        const [rejected, kept] = [fixEvent(text, "delete it"), fixEvent(`${text} twice`, "close it first")];
        const { fixId, versionId } = rejected.payload;
        await project.push(rejected, kept, event("review", { fixId, versionId, verdict: "rejected" }));
        const query = { kind: "failure", text };
        expect(
          await knowledge.similar({ projectId: project.projectId, query, onlyFixed: true, limit: 1 }),
        ).toMatchObject([{ fixes: [{ text: "close it first" }] }]);
      });

      test("trust comes from one vote per version, agent and episode", async () => {
        const project = await joinProject(knowledge);
        const first = fixEvent("boom", "one");
        const votes = [
          ["a", "success"],
          ["a", "success"],
          ["a", "success", "again"],
          ["b", "success"],
          ["b", "failure"],
          ["c", "unknown"],
        ];
        await project.push(first, ...votes.map((vote) => outcomeEvent(first, ...vote)));
        expect((await project.failure("boom")).fixes[0].fix).toMatchObject({
          successes: 2,
          failures: 1,
          trust: 4 / 7,
        });
        expect((await project.stats()).outcomes).toEqual({ success: 2, failure: 1, unknown: 1 });

        await project.push(revisionEvent(first, "two"));
        const [{ fix, earlier }] = (await project.failure("boom")).fixes;
        expect([fix.trust, earlier[0].trust]).toEqual([0.5, 4 / 7]);
      });

      test("the board's own formula for trust gives what the SQL function gives", async () => {
        await knowledge.migrate({});
        const rows = await db.query(
          "SELECT s, f, trust(s, f) FROM generate_series(0, 20) s, generate_series(0, 20) f",
        );
        expect(rows.map(({ trust }) => trust)).toEqual(rows.map(({ s, f }) => trustScore(s, f).trust));
      });

      test("a pull gives each changed fix once, in pages", async () => {
        const project = await joinProject(knowledge);
        const fixes = times(3, (n) => fixEvent("boom", `fix ${n}`));
        await project.push(...fixes, outcomeEvent(fixes[0], "a", "success"));
        const first = await project.pull({ limit: 2 });
        const second = await project.pull({ after: first.changes.at(-1).changeNumber });
        expect([first, second].map(({ changes }) => changes.map(({ fix }) => fix.text))).toEqual([
          ["fix 1", "fix 2"],
          ["fix 0"],
        ]);
      });

      test("fixes of one push, revised and global ones too, each get a change number and are found", async () => {
        const project = await joinProject(knowledge);
        const [first, second, third] = times(3, (n) => fixEvent(`boom ${n}`, `fix ${n}`));
        const global = times(2, (n) => fixEvent("everywhere", `global ${n}`, { global: true }));
        await project.push(first, global[0], second, revisionEvent(first, "revised"), global[1], third);
        const { changes } = await project.pull();
        expect(changes.map(({ fix, changeNumber }) => [fix.text, fix.version, changeNumber])).toEqual([
          ["fix 1", 1, 2],
          ["revised", 2, 3],
          ["fix 2", 1, 4],
        ]);
        const globalChanges = (await project.pull({ scopeId: GLOBAL_SCOPE })).changes.slice(-2);
        expect(globalChanges.map(({ fix }) => fix.text)).toEqual(["global 0", "global 1"]);
        const indexed = await db.query(
          "SELECT fix_text FROM search_entries WHERE scope_id = $1 AND headline LIKE 'boom%' ORDER BY headline",
          [project.projectId],
        );
        expect(indexed.map(({ fix_text: text }) => text)).toEqual(["revised", "fix 1", "fix 2"]);
      });

      test("another project sees and votes on a fix only once it is global", async () => {
        const [ours, theirs] = [await joinProject(knowledge), await joinProject(knowledge)];
        const fix = fixEvent("watchers", "raise the limit");
        await ours.push(fix);
        expect(await theirs.failure("watchers")).toBeNull();
        const meddling = [
          outcomeEvent(fix, "a", "failure"),
          revisionEvent(fix, "mine"),
          fixEvent("watchers", "", { ...fix.payload, global: true }),
        ];
        expect((await theirs.push(...meddling)).refusals).toHaveLength(3);

        await ours.push(fixEvent("watchers", "", { ...fix.payload, global: true }));
        await theirs.push(outcomeEvent(fix, "a", "success"));
        expect((await theirs.pull({ scopeId: GLOBAL_SCOPE })).changes.at(-1).fix).toMatchObject({
          global: true,
          successes: 1,
          version: 1,
        });
        expect((await theirs.failure("watchers")).failure.occurrences).toBe(0);
      });

      test("a reader that follows the cursor misses nothing while many write", async () => {
        const name = "git.example/busy";
        const writers = await Promise.all(times(4, () => joinProject(knowledge, { name })));
        const seen = new Set();
        let after = 0;
        const follow = async () => {
          for (const change of (await writers[0].pull({ after })).changes) {
            seen.add(change.fix.id);
            after = change.changeNumber;
          }
        };
        const write = async (writer) => {
          for (let round = 0; round < 10; round++)
            await writer.push(failureEvent(`boom ${round % 3}`), fixEvent("boom 0", "text"));
        };
        let isWriting = true;
        const writing = Promise.all(writers.map(write)).finally(() => {
          isWriting = false;
        });
        while (isWriting) await follow();
        await writing;
        await follow();
        expect(seen.size).toBe(40);
        expect((await writers[0].stats()).occurrences).toBe(40);
      });
    });

    describe("projects", () => {
      const join = (name, roots, projectId = undefined) =>
        joinProject(knowledge, {
          name,
          origin: /^(root|provisional):/.test(name) ? undefined : name,
          roots,
          projectId,
        });

      test("a new name that nobody has becomes an alias", async () => {
        const old = await join("old/name", ["r1"]);
        const renamed = await join("new/name", ["r1"], old.projectId);
        expect(renamed.project).toEqual({ id: old.projectId, name: "new/name" });
        expect((await join("old/name", ["r1"])).project).toEqual(renamed.project);
      });

      test("a fork stays apart, and a clone without an origin joins by its history", async () => {
        const upstream = await join("upstream/shop", ["r2"]);
        expect((await join("root:r2", ["r2"])).project).toEqual(upstream.project);
        expect((await join("fork/shop", ["r2"])).projectId).not.toBe(upstream.projectId);
      });

      test("an unrelated history is kept from a name until a person links it", async () => {
        const owner = await join("taken/name", ["r3"]);
        const stranger = await join("taken/name", ["r4"]);
        expect([stranger.nameIsTaken, stranger.project.name]).toEqual([true, "root:r4"]);
        const sent = failureEvent("boom");
        await owner.push(failureEvent("boom"), fixEvent("boom", "ours"));
        await stranger.push(sent, failureEvent("bang"), fixEvent("bang", "theirs"));
        const after = (await owner.pull()).changes.at(-1).changeNumber;

        await knowledge.linkProject({ projectId: stranger.projectId, intoId: owner.projectId, actor });
        const linked = await join("taken/name", ["r4"], stranger.projectId);
        expect([linked.nameIsTaken, linked.projectId]).toEqual([false, owner.projectId]);
        await linked.push(sent);
        await stranger.push(failureEvent("bang"));
        expect(await owner.stats()).toMatchObject({ failures: 2, occurrences: 4, fixes: { recorded: 2 } });
        expect((await owner.failure("boom")).occurrences).toHaveLength(2);
        expect((await owner.pull({ after })).changes.map(({ fix }) => fix.text)).toEqual(["theirs"]);
      });

      test("a provisional project brings its failures along when it gets a known name", async () => {
        const known = await join("known/shop", ["r5"]);
        const empty = await join("provisional:abc", []);
        await empty.push(failureEvent("early"));
        expect((await join("known/shop", ["r5"], empty.projectId)).project).toEqual(known.project);
        expect((await known.failure("early")).failure.occurrences).toBe(1);
      });
    });
  });
}
