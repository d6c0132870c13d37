import fc from "fast-check";
import { expect, test } from "vitest";
import { listedCommands } from "../../../src/surfaces/cli/help/listing.ts";
import { suggestCommands } from "../../../src/surfaces/cli/help/suggest.ts";
import { boardSandbox } from "../../support/sandbox.ts";

const NAMES = (await listedCommands()).map(({ name }) => name);

test.each([
  ["statsu", ["status", "stats"]],
  ["tsak add title", ["task add"]],
  ["task ad title", ["task add"]],
  ["db bakup", ["db backup"]],
  ["task done T-001", ["done"]],
  ["task ls", ["task list"]],
  ["add task", ["task add"]],
  ["backup", ["db backup"]],
  ["task_add", ["task add"]],
  ["setup", ["init"]],
  ["Doctor", ["doctor"]],
  ["uninst", ["uninstall"]],
  ["task zzz", []],
  ["xylophone", []],
])("`%s` suggests %j", (typed, meant) => {
  expect(suggestCommands(typed.split(" "), NAMES)).toEqual(meant);
});

test("two neighbouring letters that have changed places lead to the command", () => {
  const isCommand = (word) => NAMES.some((name) => name.split(" ").includes(word));
  fc.assert(
    fc.property(fc.constantFrom(...NAMES), fc.nat(), (name, seed) => {
      const at = seed % (name.length - 1);
      const typed = (name.slice(0, at) + name[at + 1] + name[at] + name.slice(at + 2)).split(" ");
      fc.pre(!name.slice(at, at + 2).includes(" ") && !typed.every(isCommand));
      expect(suggestCommands(typed, NAMES)).toContain(name);
    }),
  );
});

test("whatever is typed, only commands and topics are suggested", () => {
  const known = new Set(NAMES.flatMap((name) => [name, name.split(" ")[0]]));
  fc.assert(
    fc.property(fc.array(fc.string({ maxLength: 6 }), { maxLength: 3 }), (typed) => {
      expect(suggestCommands(typed, NAMES).filter((name) => !known.has(name))).toEqual([]);
    }),
  );
});

test.each([
  [["clam", "--help"], "There is no command `clam`.\nDid you mean `waysign claim`?"],
  [
    ["--as", "east", "library", "lst"],
    "There is no command `library lst`.\nDid you mean `waysign library list`?",
  ],
  [["config", "sett", "a"], "There is no command `config sett`.\nDid you mean `waysign config set`?"],
  [["task", "zzz"], "There is no command `task zzz`.\nSee `waysign task --help`."],
])("%j is refused with a way on", async (args, text) => {
  const { box, repo } = boardSandbox();
  expect(await box.cli(repo, args)).toMatchObject({ code: 2, stdout: "", stderr: `waysign: ${text}\n` });
});
