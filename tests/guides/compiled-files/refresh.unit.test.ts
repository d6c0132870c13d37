import { expect, test } from "vitest";
import { refreshEntry } from "../../../src/guides/compiled-files/refresh.ts";

/** Refreshes a source whose compiled form is its text in capitals, and records which steps ran. */
async function refresh({ stamp, text, cached, compiler = "v1", stored = [], hasTime = true }) {
  const steps = [];
  const refreshed = await refreshEntry({
    compiler,
    stamp,
    cached,
    read() {
      steps.push("read");
      return text;
    },
    findByHash: (hash) => stored.find((entry) => entry.hash === hash),
    async compile(source) {
      steps.push("compile");
      return hasTime ? { compiled: source.toUpperCase() } : undefined;
    },
  });
  return { ...refreshed, steps };
}

test.each([
  ["the same stamp", "s1", { stamp: "s1", text: "a" }, [], false, "A"],
  ["a new stamp and the same text", "s1", { stamp: "s2", text: "a" }, ["read"], true, "A"],
  ["a new stamp and new text", "s1", { stamp: "s2", text: "b" }, ["read", "compile"], true, "B"],
  ["unknown stamps and the same text", "", { stamp: "", text: "a" }, ["read"], false, "A"],
  ["unknown stamps and new text", "", { stamp: "", text: "b" }, ["read", "compile"], true, "B"],
  ["another compiler", "s1", { stamp: "s2", text: "a", compiler: "v2" }, ["read", "compile"], true, "A"],
])("with %s it does only the steps needed", async (_, firstStamp, now, steps, needsSaving, compiled) => {
  const { entry: cached } = await refresh({ stamp: firstStamp, text: "a" });
  expect(await refresh({ ...now, cached, stored: [cached] })).toMatchObject({
    steps,
    needsSaving,
    entry: { compiled, stamp: now.stamp },
  });
});

test("a source may put off reading or compiling, and then gives no entry", async () => {
  expect(await refresh({ stamp: "s1", text: undefined })).toEqual({ steps: ["read"] });
  expect(await refresh({ stamp: "s1", text: "a", hasTime: false })).toEqual({ steps: ["read", "compile"] });
});
