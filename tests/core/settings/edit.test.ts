import { readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { editSettings } from "../../../src/core/settings/edit.ts";
import { parseSettingsFile } from "../../../src/core/settings/parse.ts";
import { boardSandbox } from "../../support/sandbox.ts";
import { writeFiles } from "../../support/scratch.ts";

const SET = ["board.stale_after", { kind: "set", text: "2m" }];
const UNSET = ["board.stale_after", { kind: "remove" }];
const ADD = ["capture.ignore_paths", { kind: "add", text: "*.pem" }];

test.each([
  ["an empty file", "", SET, "version: 1\nboard:\n  stale_after: 2m\n"],
  ["comments alone", "# Mine\n", SET, "# Mine\n\nversion: 1\nboard:\n  stale_after: 2m\n"],
  [
    "a remark beside the value",
    "board:\n  # Why\n  stale_after: 1m # slow\n",
    SET,
    "board:\n  # Why\n  stale_after: 2m # slow\n",
  ],
  ["a dotted key", "board.stale_after: 1m\nmachine: 007\n", SET, "board.stale_after: 2m\nmachine: 007\n"],
  ["a blank section", "board:\ndaemon:\n", SET, "board:\n  stale_after: 2m\ndaemon:\n"],
  ["CRLF and four spaces", "board:\r\n    stale_after: 1m\r\n", SET, "board:\r\n    stale_after: 2m\r\n"],
  ["braces", "board: { stale_after: 1m }\n", SET, "board: { stale_after: 2m }\n"],
  [
    "an only item",
    "capture:\n  ignore_paths: vendor\n",
    ADD,
    'capture:\n  ignore_paths:\n    - vendor\n    - "*.pem"\n',
  ],
  ["a list that is null", "capture.ignore_paths: ~\n", ADD, 'capture.ignore_paths:\n  - "*.pem"\n'],
  [
    "dashes under their key",
    "capture:\n  ignore_paths:\n  - vendor\n",
    ADD,
    'capture:\n  ignore_paths:\n  - vendor\n  - "*.pem"\n',
  ],
  [
    "a section's last key",
    "board:\n  stale_after: 1m # slow\nmachine: desk\n",
    UNSET,
    "# slow\nmachine: desk\n",
  ],
])("an edit keeps the rest of a file with %s", (_, source, [key, edit], expected) => {
  expect(editSettings(source, key, edit)).toBe(expected);
});

const FILES = [
  "# one\nmachine: desk # two\n\n# three\ncapture:\n  # four\n  ignore_paths:\n    # five\n    - a # six\n    - b\n# seven\n",
  "# one\ncapture: { ignore_paths: [a, b] } # two\nmachine: # three\n",
  "---\n# one\ncapture.ignore_paths: a # two\n...\n",
  "capture: # one\n  ignore_paths: [] # two\n",
  "capture:\n  ignore_paths: null # one\nmachine: ~\n",
  "capture:\n  ignore_paths:\n  - a # one\n  # two\n  - b\n",
  "# one\n",
];
const text = fc.oneof(
  fc.constantFrom("null", "NULL", "nULL", "~", "007", "true", "a: b", "- a", "#a", "[a"),
  fc.stringMatching(/^[!-~]([ -~]{0,8}[!-~])?$/),
);
const step = fc.oneof(
  fc.record({ key: fc.constant("machine"), kind: fc.constantFrom("set", "remove"), text }),
  fc.record({
    key: fc.constant("capture.ignore_paths"),
    kind: fc.constantFrom("add", "remove"),
    text,
    index: fc.option(fc.nat(5), { nil: undefined }),
  }),
);

test("after any edits, a file reads as they say and has all its comments", () => {
  const valuesIn = (source, key) =>
    parseSettingsFile("f", "user", source).flatMap((one) => (one.key === key ? one.text : []));
  const property = fc.property(
    fc.constantFrom(...FILES),
    fc.array(step, { maxLength: 8 }),
    (original, steps) => {
      let source = original;
      for (const { key, kind, text: value, index: drawn } of steps) {
        const other = key === "machine" ? "capture.ignore_paths" : "machine";
        const [before, untouched] = [valuesIn(source, key), valuesIn(source, other)];
        const index = drawn < before.length ? drawn : undefined;
        source = editSettings(source, key, { kind, text: value, index });
        const expected = {
          set: [value],
          add: [...before, value],
          remove: index === undefined ? [] : before.toSpliced(index, 1),
        };
        expect([valuesIn(source, key), valuesIn(source, other)]).toEqual([expected[kind], untouched]);
      }
      for (const comment of original.match(/# \w+/g)) expect(source).toContain(comment);
    },
  );
  fc.assert(property, { numRuns: 100 });
});

test("`config set` writes only what the file may have, and says when something else comes first", async () => {
  const { box, repo } = boardSandbox();
  const config = (words, options) => box.json(repo, ["config", ...words], options);
  const refusal = async (words, exit = 2) => Object.values((await config(words, { exit })).error).join(" ");
  expect(await refusal(["set", "board.stale_afer", "1m"])).toContain("board.stale_after");
  expect(await refusal(["set", "database.url", "postgres://a@b/c", "--project"])).toContain(
    "comes with a clone",
  );
  expect(await refusal(["set", "database.url", "my-password"])).not.toContain("my-password");
  expect(await refusal(["unset", "machine"], 3)).toContain("does not set");

  const { path, warnings } = await config(["set", "board.stale_after", "1m"], {
    env: { WAYSIGN_STALE_AFTER: "2m" },
  });
  expect([warnings[0], statSync(path).mode & 0o777]).toEqual([
    expect.stringContaining("WAYSIGN_STALE_AFTER"),
    0o600,
  ]);
  expect((await config(["unset", "board.stale_after"])).setting).toMatchObject({
    value: "15m",
    source: "default",
  });

  await config(["set", "capture.ignore_paths", "vendor"]);
  expect(await config(["set", "capture.ignore_paths", "vendor"])).toMatchObject({
    setting: { value: "1 entry" },
    warnings: ["The list has this entry already."],
  });

  await config(["set", "capture.ignore_paths", "vendor"]);
  await config(["set", "redact.patterns", "ACME-7731"]);
  expect((await box.cli(repo, ["config"])).stdout).toMatch(
    /patterns: 1 entry\n +1\. <hidden>[\s\S]* 1\. vendor/,
  );

  const outside = box.folder("outside");
  writeFiles(outside, { "theirs.yaml": "" });
  symlinkSync(join(outside, "theirs.yaml"), join(repo, ".waysign.yaml"));
  expect(await refusal(["set", "project", "shop"])).toContain("leads out of the worktree");
  expect(readFileSync(join(outside, "theirs.yaml"), "utf8")).toBe("");
});
