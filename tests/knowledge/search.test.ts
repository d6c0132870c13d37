import { describe, expect, test } from "vitest";
import { analyse } from "../../src/fingerprint/analyse.ts";
import { linkOf } from "../../src/knowledge/model/links.ts";
import { engines, openForSuite } from "../support/engines.ts";
import {
  actor,
  failureEvent,
  fingerprintOf,
  fixEvent,
  joinProject,
  revisionEvent,
  sampleOccurrence,
} from "../support/events.ts";
import { times } from "../support/scratch.ts";

const name = (n) =>
  [...String(n)].map((digit) => ["ka", "lo", "mi", "nu", "pe", "ra", "so", "tu", "vi", "ze"][digit]).join("");

for (const engine of engines) {
  describe.runIf(engine.available)(engine.name, () => {
    const { db, knowledge } = openForSuite(engine);

    async function similar({ projectId }, text, { kind = "words", onlyFixed = false } = {}) {
      const found = await knowledge.similar({ projectId, query: { kind, text }, onlyFixed, limit: 3 });
      return found.map(({ headline }) => headline);
    }

    test("a rare name finds its failure among hundreds of the same wording", async () => {
      const project = await joinProject(knowledge);
      await project.push(
        ...times(600, (n) => failureEvent(`Error: Cannot find module '${name(n)}' from the loader`)),
      );
      const wanted = `Error: Cannot find module '${name(457)}' from the loader`;
      for (const query of [name(457), `modul ${name(457)}`, `oops cannot find ${name(457)}`]) {
        expect((await similar(project, query))[0]).toBe(wanted);
      }
      expect(
        (await similar(project, `TypeError: Cannot find module '${name(457)}'`, { kind: "failure" }))[0],
      ).toBe(wanted);
      expect(await similar(project, "cannot find module")).toHaveLength(3);
      expect(await similar(project, "the disk quota of the volume is exceeded")).toEqual([]);
    });

    test("a typo of any kind finds its failures, also alone, but not in a failure's signature", async () => {
      const project = await joinProject(knowledge);
      const headlines = ["Cannot find module dayjs", "The model is locked", "error TS2307"];
      await project.push(...headlines.map((headline) => failureEvent(headline)));
      for (const query of [
        "cannot find modle",
        "fidn module",
        "moduule",
        "dayjs",
        "dsyjs",
        "cannotfind",
        "mod ule",
      ])
        expect([query, (await similar(project, query))[0]]).toEqual([query, headlines[0]]);
      expect((await similar(project, "modle")).sort()).toEqual(headlines.slice(0, 2));
      for (const query of ["TS2304", "looked everywhere"]) expect(await similar(project, query)).toEqual([]);
      expect(await similar(project, "dsyjs", { kind: "failure" })).toEqual([]);
    });

    test("a longer answer begins with the shorter one, and ends with the last failure that matches", async () => {
      const { projectId, push } = await joinProject(knowledge);
      const wordings = ["cannot find module", "cannot find name"];
      await push(...wordings.flatMap((wording) => times(210, (n) => failureEvent(`${wording} ${name(n)}`))));
      const found = async (text, limit) => {
        const request = { projectId, query: { kind: "words", text }, onlyFixed: false, limit };
        return (await knowledge.similar(request)).map(({ headline }) => headline);
      };
      const all = await found("cannot find module", 1000);
      expect(new Set(all).size).toBe(420);
      expect(all.findIndex((headline) => headline.includes("name"))).toBe(210);
      for (const limit of [10, 100, 300])
        expect(await found("cannot find module", limit)).toEqual(all.slice(0, limit));
      expect((await found("cannot find modle", 210)).sort()).toEqual(all.slice(0, 210).sort());
    });

    test("the one lookalike with a fix is not crowded out by those without", async () => {
      const project = await joinProject(knowledge);
      const fixed = "Error: relation 'orders' does not exist";
      await project.push(
        ...times(400, (n) => failureEvent(`Error: relation '${name(n)}' does not exist`)),
        fixEvent(fixed, "migrate"),
      );
      expect(
        await similar(project, "Error: relation 'coupons' does not exist", {
          kind: "failure",
          onlyFixed: true,
        }),
      ).toEqual([fixed]);
    });

    test("Chinese and Japanese are found by a two-character word, and a name by one of its parts", async () => {
      const project = await joinProject(knowledge);
      const headlines = [
        "数据库连接失败：密码错误",
        "設定ファイルが見つかりません",
        "fetchUserProfile is not a function",
      ];
      await project.push(...headlines.map((headline) => failureEvent(headline)));
      expect([
        await similar(project, "密码"),
        await similar(project, "設定"),
        await similar(project, "user profile"),
      ]).toEqual(headlines.map((one) => [one]));
    });

    test("a question finds its failure by the words that matter", async () => {
      const project = await joinProject(knowledge);
      const headlines = [
        "Unable to create '.git/index.lock': File exists",
        "Cannot find module 'dayjs'",
        "connect ECONNREFUSED 127.0.0.1:5432",
        "数据库不存在",
      ];
      await project.push(...headlines.map((headline) => failureEvent(headline)));
      const questions = ["index.lock", "why does dayjs fail", "port 5432", "库", "how do I fix the error"];
      expect(await Promise.all(questions.map((question) => similar(project, question)))).toEqual([
        ...headlines.map((one) => [one]),
        [],
      ]);
    });

    test("the words of a fix's current version find its failure", async () => {
      const project = await joinProject(knowledge);
      const fix = fixEvent("boom", "restart the flux capacitor");
      await project.push(fix);
      expect(await similar(project, "capacitor")).toEqual(["boom"]);
      await project.push(revisionEvent(fix, "replace the fuse"));
      expect([await similar(project, "capacitor"), await similar(project, "fuse")]).toEqual([[], ["boom"]]);
      expect(await db.query("SELECT token FROM token_counts WHERE token LIKE '%capacitor%'")).toEqual([]);
    });

    test("another project's failures are found only through a global fix, or once the two are linked", async () => {
      const [ours, theirs] = [await joinProject(knowledge), await joinProject(knowledge)];
      await theirs.push(
        fixEvent("private zebra trouble", "mend it"),
        fixEvent("shared giraffe trouble", "mend it", { global: true }),
      );
      expect([
        await similar(ours, "zebra"),
        await similar(ours, "giraffe"),
        await similar(theirs, "giraffe"),
      ]).toEqual([[], ["shared giraffe trouble"], ["shared giraffe trouble"]]);
      expect(
        await knowledge.lookUp({ projectId: ours.projectId, value: "private zebra trouble", limit: 3 }),
      ).toBeNull();
      await knowledge.linkProject({ projectId: theirs.projectId, intoId: ours.projectId, actor });
      expect(await similar(ours, "zebra")).toEqual(["private zebra trouble"]);
    });

    test("whole values are tried in order, and a failure with a fix comes first", async () => {
      const project = await joinProject(knowledge);
      const hit = (headline, more, command) =>
        failureEvent(headline, { sighting: { ...sampleOccurrence(headline, more), command } });
      await project.push(
        hit("one", { code: "TS2307", tool: "tsc" }, "npx tsc"),
        hit("two", { code: "TS2307", tool: "tsc" }, "tsc"),
        fixEvent("two", "mend"),
      );
      await project.push(hit("one", {}, "npm run build"));
      const lookUp = async (value) => {
        const { field, found } = await knowledge.lookUp({ projectId: project.projectId, value, limit: 3 });
        return `${field}: ${found.map(({ headline }) => headline)}`;
      };
      const values = [fingerprintOf("one").toUpperCase(), "ts2307", "ONE", "npm run build", "tsc", "TSC"];
      expect(await Promise.all(values.map(lookUp))).toEqual([
        "fingerprint: one",
        "code: two,one",
        "message: one",
        "command: one",
        "command: two",
        "tool: two,one",
      ]);
      const request = { projectId: project.projectId, value: "tsc", limit: 3 };
      expect((await knowledge.lookUp(request)).further).toMatchObject([
        { field: "tool", found: [{ headline: "one" }] },
      ]);
      expect((await knowledge.lookUp({ ...request, onlyFixed: true })).further).toEqual([]);
    });

    test("linked failures share occurrences and fixes, also through a third, until that is taken back", async () => {
      const project = await joinProject(knowledge);
      await project.push(...["a", "b", "c"].map((headline) => failureEvent(headline)), fixEvent("c", "mend"));
      const setLink = (first, second, linked) =>
        knowledge.setLink({
          actor,
          projectId: project.projectId,
          link: linkOf(fingerprintOf(first), fingerprintOf(second)),
          linked,
          agent: "lead",
        });
      expect(
        [await setLink("a", "b", true), await setLink("b", "a", true), await setLink("b", "c", true)].map(
          ({ changed }) => changed,
        ),
      ).toEqual([true, false, true]);
      expect(await project.failure("a")).toMatchObject({
        failure: { headline: "a", occurrences: 3 },
        fixes: { length: 1 },
        linked: { length: 2 },
      });
      await setLink("c", "b", false);
      expect(await project.failure("a")).toMatchObject({ failure: { occurrences: 2 }, fixes: [] });
    });

    test("a failure whose new fingerprint is another's old one is not merged with that", async () => {
      const project = await joinProject(knowledge);
      const [first, second] = ["Error: the first thing broke", "Error: the second thing broke"];
      const present = (output) => analyse({ output }, (text) => text).fingerprint;
      const old = (excerpt, fingerprint) =>
        failureEvent("old", { sighting: sampleOccurrence("old", { excerpt, fingerprint, rulesVersion: 0 }) });
      await project.push(
        old(first, present(second)),
        old(second, present(first)),
        old(second, present(first)),
      );
      while ((await knowledge.upgrade({ projectId: project.projectId })).upgraded > 0);
      const failures = await knowledge.failures({ projectId: project.projectId, limit: 5 });
      expect(
        Object.fromEntries(failures.map(({ fingerprint, occurrences }) => [fingerprint, occurrences])),
      ).toEqual({ [present(first)]: 1, [present(second)]: 2 });
    });
  });
}
