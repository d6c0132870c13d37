import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { candidatesFor } from "../../../src/surfaces/cli/completion/candidates.ts";
import { desktop } from "../../support/desktop.ts";
import { writeFiles } from "../../support/scratch.ts";

const tasks = async () => [{ word: "T-001", summary: "Add refunds" }];

test.each([
  ["sta", ["status", "stats"]],
  ["help unin", ["uninstall"]],
  ["--as east unr", ["unreserve"]],
  ["daemon ", ["status", "stop"]],
  ["config ", ["set", "unset"]],
  ["claim --n", ["--next"]],
  ["task add x --js", ["--json"]],
  ["init --host c", ["claude", "codex", "copilot", "cursor"]],
  ["init --host=ge", ["--host=gemini"]],
  ["task update T-001 do", ["doing", "done"]],
  ["task update --as east ", ["T-001"]],
  ["task add x --after ", ["T-001"]],
  ["done T-001 ", []],
  ["task import ", []],
  ["run -- ls --", []],
  ["nonsense ", []],
])("`%s` may go on with %j", async (line, words) => {
  expect((await candidatesFor(line.split(" "), tasks)).map(({ word }) => word)).toEqual(words);
});

test("asking for tasks makes no board", async () => {
  const { box, repo } = desktop();
  expect(await box.cli(repo, ["__complete", "claim", ""])).toMatchObject({ code: 0, stdout: "" });
  expect(existsSync(join(repo, ".git/waysign"))).toBe(false);
});

const COMPLETED = {
  "waysign unin": "waysign uninstall",
  "waysign task imp": "waysign task import",
  "waysign init --dry": "waysign init --dry-run",
  "waysign init --host=ge": "waysign init --host=gemini",
  "waysign claim ": "waysign claim T-001",
  "waysign task import pla": "waysign task import plan.md",
};

/** Each line is completed with Tab, and then turned into one that prints itself. */
const KEYS = Object.keys(COMPLETED).map((line) => `${line}\t\x01echo >>typed `);

/** Each leaves the completed lines in the file `typed`. */
const SESSIONS = {
  bash: {
    args: ["--norc", "-i"],
    input: ['eval "$(waysign completion bash)"', ...KEYS, ""].join("\n"),
  },
  // Its line editor needs a terminal. The script is loaded as the docs say, from a folder of fpath.
  zsh: {
    args: ["-f"],
    input: `waysign completion zsh > ~/_waysign; zmodload zsh/zpty; zpty shell $ZSH_ARGZERO -fi
      zpty -w shell 'bindkey -e; fpath=(~ $fpath); autoload compinit; compinit -uD; PS1=ready$((1+1))'
      for keys in ${KEYS.map((keys) => `'${keys}'`).join(" ")} exit; do
        zpty -r shell seen '*ready2*'; zpty -w shell $keys
      done
      zpty -r shell >/dev/null\n`,
  },
  fish: {
    args: [
      "--no-config",
      "-c",
      `waysign completion fish | source
      for line in ${Object.keys(COMPLETED)
        .map((line) => `'${line}'`)
        .join(" ")}
        echo (string replace -r '\\S*$' '' $line)(complete -C $line | string split -f1 \\t) >>typed
      end`,
    ],
  },
};

for (const [shell, { args, input }] of Object.entries(SESSIONS)) {
  const program = spawnSync("which", [shell], { encoding: "utf8" }).stdout.trim();

  test.skipIf(!program && process.env.CI !== "true")(
    `${shell} completes commands, flags, tasks and files`,
    async () => {
      const { box, repo } = desktop();
      writeFiles(repo, { "plan.md": "Pay: it's $(exit) `due`\n" });
      await box.json(repo, ["task", "import", "plan.md"]);
      const env = { TERM: "xterm", PATH: `${box.env.PATH}:/usr/bin:/bin` };
      await box.spawn(repo, [program, ...args], { input, env, detached: true }).ended;
      expect(readFileSync(join(repo, "typed"), "utf8").trimEnd().split("\n")).toEqual(
        Object.values(COMPLETED),
      );
    },
  );
}
