// Follows docs/tutorial.md as a reader does: it pastes each block into one of two interactive shells, and compares
// what they print with the output that the page shows.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { CLI_PATH } from "../../src/core/package.ts";
import { Sandbox } from "../support/sandbox.ts";

/** The last section runs `init` in a repository of the reader's own, which the tests of `init` cover. */
const [TUTORIAL] = readFileSync("docs/tutorial.md", "utf8").split("\n## Connect your real agents\n");

/** A terminal's name in bold, a block of commands, and perhaps a block with their output. */
const STEP = /^\*\*(East|West):\*\*\n\n```sh\n([\s\S]*?)^```\n(?:\n```text\n([\s\S]*?)^```\n)?/gm;
const STEPS = [...TUTORIAL.matchAll(STEP)].map(([, terminal, commands, output = ""]) => ({
  terminal,
  commands,
  output,
}));

/** Interactive, since only then does bash expand `!`, and does zsh take `#` for an ordinary word. */
const SHELLS = [
  { name: "bash", flags: ["--norc", "--noprofile", "--noediting", "-i"], noPrompt: "PS1= PS2=" },
  { name: "zsh", flags: ["-f", "-i"], noPrompt: "PS1= PS2=; unsetopt zle prompt_sp prompt_cr" },
];

/** Replaces what differs from run to run: ids, process ids and ages. */
const stable = (output) =>
  output
    .replace(/\b[0-9a-f]{12,}\b/g, "ID")
    .replace(/\bpid \d+/g, "pid N")
    .replace(/\b\d+[sm] ago\b/g, "AGE ago")
    .replace(/ +$/gm, "");

/** Matches a whole output, in which a line of the page with only `…` stands for any number of lines. */
function patternOf(shown) {
  const lines = stable(shown).split("\n").slice(0, -1);
  const escaped = (line) => line.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  return new RegExp(
    `^${lines.map((line) => (line === "…" ? "(?:.*\\n)*" : `${escaped(line)}\\n`)).join("")}$`,
  );
}

/** Starts a shell, and returns a function that pastes commands into it and gives back what they printed. */
async function openTerminal(box, shell, env) {
  // Detached, so that the shell cannot take over the terminal in which the tests run.
  const options = { env, input: null, detached: true };
  const { child, output } = box.spawn(box.env.HOME, [shell.name, ...shell.flags], options);
  const marker = "end of the block\n";
  async function paste(commands) {
    output.stdout = "";
    child.stdin.write(`${commands}echo ${marker}`);
    await vi.waitFor(() => expect(output.stdout).toContain(marker), { timeout: 90_000 });
    return output.stdout.slice(0, output.stdout.indexOf(marker));
  }
  await paste(`${shell.noPrompt}; exec 2>&1\n`);
  return paste;
}

test("every block of the tutorial belongs to a step", () => {
  expect(STEPS).not.toEqual([]);
  expect(TUTORIAL.replace(STEP, "")).not.toContain("```");
});

for (const shell of SHELLS) {
  const isInstalled = spawnSync(shell.name, ["--version"]).status === 0;

  test.runIf(isInstalled)(
    `in ${shell.name}, the tutorial prints what it shows and leaves nothing behind`,
    async () => {
      const box = new Sandbox({ firstStart: true });
      const bin = box.folder("bin");
      const launcher = `#!/bin/sh\nexec "${process.execPath}" "${CLI_PATH}" "$@"\n`;
      writeFileSync(join(bin, "waysign"), launcher, { mode: 0o755 });
      // This reader already uses waysign, with a data folder, a board and a name of their own.
      const env = {
        PATH: `${bin}:${box.env.PATH}`,
        WAYSIGN_HOME: box.folder("own-data"),
        WAYSIGN_BOARD: box.folder("own-board"),
        WAYSIGN_AGENT: "reader",
      };
      const terminals = {
        East: await openTerminal(box, shell, env),
        West: await openTerminal(box, shell, env),
      };

      for (const { terminal, commands, output } of STEPS)
        expect(stable(await terminals[terminal](commands)), `${terminal}: ${commands}`).toMatch(
          patternOf(output),
        );

      expect(readdirSync(box.env.HOME)).toEqual([".gitconfig"]);
      expect([...readdirSync(env.WAYSIGN_HOME), ...readdirSync(env.WAYSIGN_BOARD)]).toEqual([]);
    },
  );
}
