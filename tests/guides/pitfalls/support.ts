import { readFileSync } from "node:fs";
import { join } from "node:path";
import { boardSandbox, missingModule } from "../../support/sandbox.ts";
import { writeFiles } from "../../support/scratch.ts";

export function pitfallText({
  head = "",
  symptom = missingModule("zod"),
  solution = "Run npm ci",
  hits = [],
  title = "Missing module",
} = {}) {
  return `---
${head}
---
# ${title}

## Symptom

\`\`\`text
${symptom.trimEnd()}
\`\`\`

## Environment

Any new worktree

## Root cause

Worktrees share no node_modules

## Solution

${solution}

## Dead ends

## Prevention

Install first.

## Hits

${hits.map((at) => `- ${at} again\n`).join("")}`;
}

/** No knowledge base is reached, so a search that finds nothing sure exits with 4. */
export function project(files = {}) {
  const { box, repo } = boardSandbox(files);
  const json = (args, options) => box.json(repo, args, options);
  return {
    box,
    repo,
    json,
    read: (path) => readFileSync(join(repo, path), "utf8"),
    write: (name, parts = {}) =>
      writeFiles(repo, {
        [`docs/pitfalls/${name}.md`]: pitfallText({ ...parts, head: `id: P-${name}\n${parts.head ?? ""}` }),
      }),
    draft: async (...args) => (await json(["pitfall", "draft", ...args])).pitfall,
    recall: async (input) => (await json(["recall"], { input, exit: [0, 4] })).matches,
    search: async (words) => (await json(["search", words], { exit: [0, 4] })).matches,
  };
}
