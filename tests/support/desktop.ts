// A user's home and PATH, on which there is waysign and no host.

import { execFileSync } from "node:child_process";
import { chmodSync, lstatSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { CLI_PATH, HOOK_PATH } from "../../src/core/package.ts";
import { boardSandbox } from "./sandbox.ts";
import { writeFiles } from "./scratch.ts";

const TOOLS = ["git", "sh", "bash", "basename", "dirname", "ps"];

export function writeProgram(folder, name, text) {
  writeFiles(folder, { [name]: text });
  chmodSync(join(folder, name), 0o755);
}

export function desktop(files = {}) {
  const { box, repo } = boardSandbox(files);
  const bin = box.folder("bin");
  for (const tool of TOOLS)
    symlinkSync(execFileSync("which", [tool], { encoding: "utf8" }).trim(), join(bin, tool));
  for (const [name, script] of Object.entries({ waysign: CLI_PATH, "waysign-hook": HOOK_PATH }))
    writeProgram(bin, name, `#!/bin/sh\nexec "${process.execPath}" "${script}" "$@"\n`);
  box.env.PATH = bin;
  return { box, repo, bin, home: box.env.HOME, init: (...flags) => box.json(repo, ["init", ...flags]) };
}

/** Every file, folder and link, with its mode and bytes. */
export function pictureOf(folder) {
  const entries = readdirSync(folder, { recursive: true }).map((name) => {
    const stats = lstatSync(join(folder, name));
    return [name, [stats.mode, stats.isFile() && readFileSync(join(folder, name), "latin1")]];
  });
  return Object.fromEntries(entries);
}
