// The files that a project brings to waysign: a plan, logs, an ERRORS.md, notes, pitfalls and playbooks.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { formatErrors } from "../../../src/fixes/errkb/format.ts";
import { PLAN_TASKS_MAX } from "../../../src/work/tasks/limits.ts";
import { madeUpTasks } from "./board.ts";
import { madeUpSentence, madeUpSignatures } from "./failures.ts";
import { seeded, wordAt } from "./words.ts";

/** Of `size` records, this share become files of their own. */
const FILES_SHARE = 0.1;

/** Writes what is to be imported into `folder`, and the rest into `repository`. Returns a failure that has a fix. */
export function writeProjectFiles(folder: string, repository: string, size: number): string {
  const dice = seeded(9);
  const write = (path: string, text: string): void => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  };
  const signatures = madeUpSignatures(3 * size);
  const [fixed, recorded, logged] = [0, 1, 2].map((part) => signatures.slice(part * size, (part + 1) * size));
  const prose = (words: number): string =>
    Array.from({ length: words }, () => wordAt(dice.rank(50_000))).join(" ");

  const plan = madeUpTasks(Math.min(size, PLAN_TASKS_MAX)).map(
    ({ title }, index) => `- [ ] ${title} ${wordAt(index)}\n`,
  );
  write(join(folder, "plan.md"), plan.join(""));
  const events = recorded.map((output) => `${JSON.stringify({ output, command: "npm test" })}\n`);
  write(join(folder, "events.jsonl"), events.join(""));
  write(join(folder, "app.log"), logged.map((text) => `INFO ${prose(8)}\nERROR ${text}\n`).join(""));
  const entries = fixed.map((raw) => ({
    ...{ raw, headline: raw, fingerprint: "", category: "", code: "", project: "", trigger: "npm test" },
    ...{ firstSeenMs: Date.now(), lastSeenMs: Date.now(), hits: 1 + dice.below(5), notes: "" },
    versions: [madeUpSentence(dice, 12)],
    status: "fixed" as const,
  }));
  write(join(folder, "ERRORS.md"), formatErrors(entries));

  const cards: object[] = [];
  for (const [index, symptom] of recorded.slice(0, size * FILES_SHARE).entries()) {
    const sections = Array.from({ length: 10 }, () => `## ${prose(3)}\n\n${prose(20 + dice.below(80))}.\n`);
    write(join(folder, `notes/${index}.md`), `# ${prose(4)}\n\n${sections.join("\n")}`);
    write(
      join(repository, `docs/pitfalls/${index}.md`),
      `# ${prose(5)}\n\n## Symptom\n\n\`\`\`\n${symptom}\n\`\`\`\n\n## Root cause\n\n${prose(30)}\n\n## Solution\n\n${prose(30)}\n`,
    );
    cards.push({
      id: `card-${index}`,
      family: "all",
      title: prose(5),
      phrases: [prose(5)],
      fixes: [prose(20)],
    });
  }
  const playbook = { format: 1, families: [{ id: "all", title: "All" }], cards };
  write(join(repository, "docs/playbooks/all.yaml"), JSON.stringify(playbook, null, 2));
  return fixed[0];
}
