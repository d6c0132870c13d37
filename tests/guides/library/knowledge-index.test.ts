import { randomUUID } from "node:crypto";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { openServer } from "../../../src/knowledge/drivers/server.ts";
import { embedded, engines, openForSuite } from "../../support/engines.ts";
import { findPostgresWithPgvector, startPostgres } from "../../support/postgres-server.ts";
import { times } from "../../support/scratch.ts";

/** Helpers for indexing and searching a new library, in a namespace that no other test uses. */
function newLibraryIn(knowledge, namespace = randomUUID()) {
  const libraryId = randomUUID();
  const view = { namespaces: [namespace], areNamed: true, own: [libraryId] };
  const documentOf = ([id, texts], visibility) => ({
    ...{ namespace, id, visibility, revision: "1" },
    head: { kind: "card", title: "", source: id, path: id, tags: [] },
    sections: [texts].flat().map((text, index) => ({ name: "§".repeat(index + 1), text, cites: [] })),
  });
  const found = async (text, seen = view) =>
    (await knowledge.libraryFind({ view: seen, text, limit: 50 })).found;
  return {
    ...{ libraryId, namespace, view, found },
    put: (texts, visibility = "team") =>
      knowledge.libraryPut({
        libraryId,
        documents: Object.entries(texts).map((one) => documentOf(one, visibility)),
        dropped: [],
      }),
    drop: (id) => knowledge.libraryPut({ libraryId, documents: [], dropped: [{ namespace, id }] }),
    ids: async (text, seen = view) => (await found(text, seen)).map(({ id }) => id),
  };
}

describe.each(engines.filter(({ available }) => available))("$name", (engine) => {
  const { knowledge } = openForSuite(engine);

  test("scores are those of BM25", async () => {
    const library = newLibraryIn(knowledge);
    await library.put({ twice: "otter otter", long: "otter pike carp bream eel roach", none: "heron" });
    const rarity = Math.log(1 + 1.5 / 2.5);
    const score = (count, length) => (rarity * count * 2.2) / (count + 1.2 * (0.25 + (0.75 * length) / 3));
    expect(await library.found("otter")).toMatchObject([
      { id: "twice", score: expect.closeTo(score(2, 2)) },
      { id: "long", score: expect.closeTo(score(1, 6)) },
    ]);
  });

  test("words are found in other forms, and in Chinese and Japanese", async () => {
    const library = newLibraryIn(knowledge);
    await library.put({
      english: "Snapshots are kept while the migration is running. Set maxRetries at the café.",
      chinese: "订单服务的缓存在十分钟后失效。",
      japanese: "サムネイルは非同期で生成します。",
    });
    for (const words of ["keeping a snapshot", "How long do migrations run?", "max retries", "CAFE"])
      expect(await library.ids(words), words).toEqual(["english"]);
    expect(await library.ids("缓存什么时候失效？")).toEqual(["chinese"]);
    expect(await library.ids("サムネイルの生成について")).toEqual(["japanese"]);
    for (const words of [
      "payroll calendar",
      "snapshot of the payroll calendar",
      "工资什么时候发",
      "the of",
      "'; --",
    ])
      expect(await library.ids(words), words).toEqual([]);
  });

  test("what is out of view is neither found, nor moves or crowds out what is in it", async () => {
    const own = newLibraryIn(knowledge);
    await own.put({ open: "otter pike", other: "heron" });
    const before = await own.found("otter");
    const [teammate, elsewhere] = [newLibraryIn(knowledge, own.namespace), newLibraryIn(knowledge)];
    const many = Object.fromEntries(times(600, (index) => [`hidden-${index}`, "otter otter"]));
    await teammate.put(many, "private");
    await elsewhere.put(many);
    expect(await own.found("otter")).toEqual(before);
    expect(await knowledge.libraryRead({ view: own.view, id: "hidden-1" })).toEqual([]);
    expect(await teammate.ids("otter")).toContain("hidden-1");
  });

  test("after any edits, it ranks as an index that was made at once", async () => {
    const text = fc
      .array(fc.constantFrom("otter", "pike", "carp", "库存"), { minLength: 1, maxLength: 5 })
      .map((words) => words.join(" "));
    const edit = fc.tuple(fc.constantFrom("a", "b", "c"), fc.array(text, { maxLength: 3 }));
    const ranking = async (library, word) =>
      (await library.found(word))
        .map(({ id, section, score }) => `${id} ${section} ${score.toFixed(6)}`)
        .sort();
    const property = fc.asyncProperty(fc.array(edit, { maxLength: 6 }), async (edits) => {
      const [edited, fresh] = [newLibraryIn(knowledge), newLibraryIn(knowledge)];
      for (const [id, texts] of edits)
        await (texts.length > 0 ? edited.put({ [id]: texts }) : edited.drop(id));
      await fresh.put(Object.fromEntries(edits));
      for (const word of ["otter", "库存"])
        expect(await ranking(edited, word)).toEqual(await ranking(fresh, word));
    });
    await fc.assert(property, { numRuns: 12 });
  });

  test("counts are kept apart, and outlive an index that is made again", async () => {
    const library = newLibraryIn(knowledge);
    await library.put({ note: "otter" });
    const key = { namespace: library.namespace, id: "note", section: "§" };
    await knowledge.libraryReturned({ keys: [key, key] });
    for (const verdict of ["irrelevant", "relevant", "irrelevant", "used"])
      await knowledge.libraryJudge({ verdicts: [{ ...key, verdict }] });
    await knowledge.libraryOpen({ libraryId: library.libraryId, empties: true });
    expect(await library.found("otter")).toEqual([]);
    await library.put({ note: "otter" });
    expect((await library.found("otter"))[0].counts).toEqual({
      returned: 1,
      relevant: 1,
      irrelevant: 2,
      used: 1,
      doubts: 1,
    });
  });
});

const pgvector = findPostgresWithPgvector();
let running;
beforeAll(() => {
  running = pgvector && startPostgres(pgvector);
});
afterAll(() => running?.stop());
const withPgvector = {
  name: "server",
  available: pgvector,
  open: () => openServer(`${running.address}/postgres`),
};

describe.each([embedded, withPgvector])("pgvector, $name", (engine) => {
  describe.skipIf(!engine.available)("vectors", () => {
    const { knowledge } = openForSuite(engine);

    test("the nearest in view come first, by one model's vectors only", async () => {
      const library = newLibraryIn(knowledge);
      const { libraryId, view } = library;
      await library.put({ north: "north", east: "east", nowhere: "nowhere" });
      await library.put({ secret: "north again" }, "private");
      const missing = (model) =>
        knowledge.libraryUnembedded({ libraryId, model, dimensions: 2, after: "", limit: 9 });
      const vectors = (await missing("one")).map(({ hash, text }) => ({
        hash,
        values: [Number(text.includes("north")), Number(text.includes("east"))],
      }));
      await knowledge.libraryEmbed({ libraryId, model: "one", vectors });
      const nearest = (model) =>
        knowledge.libraryNearest({
          view: { ...view, own: [] },
          embedding: { model, values: [4, 3] },
          limit: 9,
        });

      expect(await nearest("one")).toMatchObject([
        { id: "north", closeness: expect.closeTo(0.8) },
        { id: "east", closeness: expect.closeTo(0.6) },
      ]);
      expect([await missing("one"), await nearest("two")]).toEqual([[], []]);
      expect(await missing("two")).toHaveLength(4);
    });
  });
});
