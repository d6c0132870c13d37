// A project whose check fails until its settings name a region.
import { allFixes } from "../../src/fixes/board-copy/fixes/fix-copy.ts";
import { fixView } from "../../src/fixes/fix-view.ts";
import { FakeHost } from "./host.ts";
import { boardSandbox, Sandbox } from "./sandbox.ts";

export const CHECK = "node check.js";
export const FIXED = "region=eu-north\n";

export const SHOP = {
  "check.js": `const settings = require("fs").readFileSync("settings", "utf8");
if (!/^region=eu/m.test(settings)) throw new Error("no region is set");\n`,
  settings: "",
  "notes.md": "notes\n",
  ".gitignore": "out\nlocal\n",
};

function projectHelpers(box, repo) {
  return {
    box,
    repo,
    agent: (name) => FakeHost.started(box, box.worktree(repo, name)),
    /** From the board's copy, oldest first. */
    fixes: async () => allFixes((await box.workspace(repo)).board).map(fixView),
  };
}

/** No daemon is started. */
export function shop(files = {}) {
  const { box, repo } = boardSandbox({ ...SHOP, ...files });
  return projectHelpers(box, repo);
}

export function shopWithKnowledge(files = {}) {
  const box = new Sandbox();
  return projectHelpers(box, box.repo({ ...SHOP, ...files }));
}

/** Returns the notice that the failure brought. */
export async function failAndFix(host, text = FIXED) {
  const notice = await host.bash(CHECK);
  await host.edit("settings", text);
  await host.bash(CHECK);
  return notice;
}
