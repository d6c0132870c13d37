// The checks of `pitfall validate`: each file's structure, duplicate ids, secrets, and the rules file.
import { join } from "node:path";
import { messageOf } from "../../core/errors.ts";
import { SECRET_MASK } from "../../core/redaction/masks.ts";
import type { Redact } from "../../core/redaction/redact.ts";
import type { Progress } from "../../core/terminal/progress.ts";
import { splitLines } from "../../core/text/markdown.ts";
import { lineKinds } from "../../core/text/markdown-blocks.ts";
import { plainText } from "../../core/text/terminal.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { conflictIn, parsePitfall } from "./file/parse.ts";
import { listPitfallFiles, type PitfallFolder, shownPath } from "./folders.ts";
import type { PitfallProblem } from "./pitfall.ts";
import { idFromName, readPitfallText } from "./read-file.ts";
import { RULES_PATH, readRules } from "./rules/promoted.ts";

export interface PitfallFileProblem extends PitfallProblem {
  path: string;
}

export function validateFolder(
  workspace: Workspace,
  folder: PitfallFolder,
  progress: Progress,
): { checked: number; problems: PitfallFileProblem[] } {
  const problems: PitfallFileProblem[] = [];
  const names = listPitfallFiles(folder, (message) =>
    problems.push({ path: folder.shownAs, line: 1, message }),
  );
  const owners = new Map<string, string>();
  for (const [index, name] of names.entries()) {
    progress(`Checking pitfalls: ${index} of ${names.length}`);
    const path = shownPath(folder, name);
    const { id = idFromName(name), found } = checkFile(join(folder.path, name), workspace.redact);
    if (owners.has(id)) found.push({ line: 1, message: `${owners.get(id)} has the same id, ${id}.` });
    else owners.set(id, path);
    problems.push(...found.sort((a, b) => a.line - b.line).map((problem) => ({ path, ...problem })));
  }
  return {
    checked: names.length,
    problems: folder.tier === "project" ? [...problems, ...checkRules(workspace)] : problems,
  };
}

function checkFile(file: string, redact: Redact): { id?: string; found: PitfallProblem[] } {
  try {
    const text = readPitfallText(file);
    const { content, faults, formProblems: flaws } = parsePitfall(text);
    return { id: content?.id, found: [...faults, ...flaws, ...secretsIn(text, redact)] };
  } catch (error) {
    return { found: [{ line: 1, message: `It cannot be read: ${messageOf(error)}.` }] };
  }
}

function checkRules(workspace: Workspace): PitfallFileProblem[] {
  const { text, rules } = readRules(workspace);
  const budget = workspace.config.settings["rules.budget"];
  const excess = rules.slice(budget, budget + 1).map(({ at }) => ({
    line: at + 1,
    message: `There are ${rules.length} rules, and the budget is ${budget}.`,
  }));
  const lines = splitLines(text);
  return [...conflictIn(lines, lineKinds(lines).kinds), ...excess, ...secretsIn(text, workspace.redact)].map(
    (problem) => ({
      path: RULES_PATH,
      ...problem,
    }),
  );
}

/**
 * Reports the lines that contain a secret. Redaction also hides addresses and home folders, but those are
 * acceptable in a repository and are not reported.
 */
function secretsIn(text: string, redact: Redact): PitfallProblem[] {
  const lines = splitLines(text).map(plainText);
  const afterwards = new Set(redact(lines.join("\n")).split("\n"));
  const masks = (line: string): number => line.split(SECRET_MASK).length;
  const isSecret = lines.map((line) => {
    if (afterwards.has(line)) return false;
    const alone = redact(line);
    // The second test finds a line that is a secret only in context, such as the middle of a private key.
    return masks(alone) > masks(line) || !afterwards.has(alone);
  });
  const message = "This looks like a secret. Take it out, and replace it if it was ever shared.";
  return isSecret.flatMap((is, index) => (is && !isSecret[index - 1] ? { line: index + 1, message } : []));
}
