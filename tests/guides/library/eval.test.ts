import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { dropBytecode } from "../../support/bytecode.ts";
import { boardSandbox } from "../../support/sandbox.ts";
import { writeFiles } from "../../support/scratch.ts";
import { NOTES, newLibrary, onServer } from "./support.ts";

test("the sample library is scored apart from the user's, and leaves nothing behind", async () => {
  const { box, repo } = boardSandbox();
  dropBytecode(box.env.WAYSIGN_HOME);
  const env = { TMPDIR: box.folder("tmp"), SANDBOX_RUNTIME: undefined };
  const { total, groups, labels } = await box.json(repo, ["library", "eval", "--min-pass", "90"], { env });
  expect([total >= 40, labels]).toEqual([true, "model-labelled"]);
  const flawless = groups.filter((one) => one.passed === one.total).map(({ group }) => group);
  expect(flawless).toEqual(expect.arrayContaining(["chinese", "conflict", "access", "no answer"]));
  expect([readdirSync(env.TMPDIR), readdirSync(box.env.WAYSIGN_HOME)]).toEqual([[], []]);
});

test.each([
  ["cases: [{query: x}]", "cases #1 needs `expect` or `forbid`"],
  ["cases: [{query: x, expects: []}]", "only the fields"],
  ["format: 2\ncases: []", "newer waysign"],
  ["cases:\r\t- query: x", "line 2 is not valid YAML (Tabs are not allowed as indentation)"],
  ["", "there are no cases"],
  ["sources: [{path: gone}]\ncases: [{query: x, expect: []}]", "gone cannot be read"],
])("the cases %j are refused", async (text, words) => {
  const { box, repo } = boardSandbox({ "cases.yaml": text });
  expect((await box.json(repo, ["library", "eval", "cases.yaml"], { exit: 2 })).error.message).toContain(
    words,
  );
});

onServer("a user's own cases", () => {
  test("they are scored against the user's library, and count as no use of it", async () => {
    const { add, json, search, cwd } = await newLibrary();
    await add(NOTES);
    const cases = [
      { query: "spare machines", expect: ["rolling.md#cost"] },
      { query: "spare machines", expect: ["rolling.md#Decision"] },
      { query: "soup", expect: [] },
      { query: "Kestrel", forbid: ["review.md", "lunch.md"] },
    ];
    writeFiles(cwd, { "cases.json": JSON.stringify({ cases }) });
    const { passed, failures } = await json(
      ["library", "eval", join(cwd, "cases.json"), "--min-pass", "26"],
      { exit: 1 },
    );
    expect(passed).toBe(1);
    expect(failures.map(({ problems }) => problems)).toEqual([
      ["missing: rolling.md#Decision"],
      [expect.stringMatching(/^not wanted: .*lunch.md/)],
      ["not wanted: review.md"],
    ]);
    expect((await search("soup")).matches[0].counts.returned).toBe(0);
  });
});
