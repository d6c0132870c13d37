import { runInThisContext } from "node:vm";
import { expect, test } from "vitest";
import { chunkFunctions } from "../../.scripts/chunk-functions.mjs";

async function run(shared) {
  const entry = `import { count, raise as more } from "./chunk-A.cjs";\nmore();\nvar seen = count;\nexport { seen };`;
  const chunks = await chunkFunctions(
    [
      { path: "chunk-A.cjs", text: shared },
      { path: "main.cjs", text: entry },
    ],
    {},
  );
  function load(name) {
    const module = { exports: {} };
    runInThisContext(chunks.find(({ path }) => `./${path}` === name).text)(module, module.exports, load);
    return module.exports;
  }
  return { seen: load("./main.cjs").seen, texts: chunks.map(({ text }) => text) };
}

test("an importer gets each value under its own name, from a chunk in ASCII", async () => {
  const { seen, texts } = await run(
    `var n = "é│😀".match(/[é│]|😀/gu);\nfunction raise() {}\nexport { raise, n as count };`,
  );
  expect(seen).toEqual(["é", "│", "😀"]);
  expect(texts.join("")).toMatch(/^[ -~\n]+$/);
});

test("an importer sees a later change", async () => {
  const { seen } = await run("var count = 1;\nfunction raise() { count++; }\nexport { count, raise };");
  expect(seen).toBe(2);
});
