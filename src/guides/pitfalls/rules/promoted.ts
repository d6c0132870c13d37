// Reads and edits PROMOTED.md, a Markdown list in which each item is a rule for all agents. People edit it
// too, so waysign changes only the lines of the rule that it writes or removes.

import { dirname, relative, sep } from "node:path";
import { WaysignError } from "../../../core/errors.ts";
import { lineEndOf, linkTarget, splitLines } from "../../../core/text/markdown.ts";
import { lineKinds } from "../../../core/text/markdown-blocks.ts";
import { insideWorktree, requireWorktree } from "../../../core/workspace/project-files.ts";
import { checkWritable, readTextFile, writeInPlace } from "../../../core/workspace/user-files.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { canonicalId, type Pitfall } from "../pitfall.ts";

export interface PromotedRule {
  /** The id of the rule's pitfall. Null for a rule that a person wrote directly into the file. */
  id: string | null;
  text: string;
  /** Whether the rule's pitfall is in somebody's personal folder, where teammates cannot see it. */
  isPersonal: boolean;
  /** The index of the rule's first line. `end` is the index after its last line. */
  at: number;
  end: number;
}

export const RULES_PATH = "docs/rules/PROMOTED.md";

const RULES_FORMAT = 1;
const EMPTY_RULES_FILE = `<!-- waysign rules, format ${RULES_FORMAT}. Kept by \`waysign rules promote\` and \`demote\`. -->\n\n# Standing rules\n`;
const ITEM = /^(?:[-*+]|\d+[.)])\s+(\S.*)/;
/** The reference at the end of a rule: `([P-1a2b](../pitfalls/file.md))` or `(P-1a2b, personal)`. */
const PITFALL_REFERENCE = /\((?:\[(P-[\w-]+)\]\([^()]*\)|(P-[\w-]+), personal)\)/gi;
/** The start of a list item, heading, quotation, table, comment, code block, ruler or conflict marker. */
const BLOCK_START = /^(?:(?:[-*+]|\d+[.)]|#+)(?:\s|$)|[>|<]|```|~~~|[-=*_]{3})/;
const CODE_SPAN = /(`[^`]*`)/;

export function rulesFile(workspace: Workspace): string {
  requireWorktree(workspace);
  const file = insideWorktree(workspace, RULES_PATH);
  if (file) return file;
  throw new WaysignError("bad_config", {
    message: `${RULES_PATH} is behind a link that leads out of the worktree.`,
    next: "Make it a real file in the repository.",
  });
}

export function readRules(workspace: Workspace): { text: string; rules: PromotedRule[] } {
  const { text = EMPTY_RULES_FILE } = readTextFile(rulesFile(workspace));
  const lines = splitLines(text);
  const { kinds } = lineKinds(lines, { knowsComments: true });
  const rules = lines.flatMap((line, at) => {
    const first = kinds[at] === "prose" ? ITEM.exec(line)?.[1] : undefined;
    if (first === undefined) return [];
    const end = endOfRule(lines, at);
    const whole = [first, ...lines.slice(at + 1, end)].map((part) => part.trim()).join(" ");
    const [source = "", linked, personal] = [...whole.matchAll(PITFALL_REFERENCE)].at(-1) ?? [];
    const [id, ruleText] = [linked ?? personal, source ? whole.replace(` ${source}`, "") : whole];
    const plain = outsideCode(ruleText, (part) => part.replace(/\\([\\<[@])/g, "$1"));
    return {
      id: id ? canonicalId(id) : null,
      text: workspace.redact(plain),
      isPersonal: personal !== undefined,
      at,
      end,
    };
  });
  return { text, rules };
}

/**
 * The index after a rule's last line. An editor may have wrapped a long rule, with or without indenting it.
 * Text that is not indented and follows the pitfall's reference is somebody's own, and must outlive the rule.
 */
function endOfRule(lines: readonly string[], at: number): number {
  let hasReference = false;
  for (let end = at + 1; ; end++) {
    hasReference ||= (lines[end - 1] ?? "").search(PITFALL_REFERENCE) >= 0;
    const line = lines[end] ?? "";
    const isWrapped = /^\s+\S/.test(line) || (!hasReference && /^\S/.test(line) && !BLOCK_START.test(line));
    if (!isWrapped) return end;
  }
}

/** Adds a pitfall's rule, or replaces the one that it already has. */
export function writeRule(workspace: Workspace, { id, tier, file }: Pitfall, ruleText: string): void {
  const link = linkTarget(
    relative(dirname(rulesFile(workspace)), file)
      .split(sep)
      .join("/"),
  );
  // Escape `@path`, which hosts treat as an import of that file, and characters that start links or HTML.
  const safe = outsideCode(ruleText, (part) => part.replace(/[\\<[]|(?<!\S)@/g, "\\$&"));
  const line = `- ${safe} (${tier === "project" ? `[${id}](${link})` : `${id}, personal`})`;
  rewrite(workspace, (lines, rules) => {
    const [own, last] = [rules.find((rule) => rule.id === id), rules.at(-1)];
    if (own) return lines.toSpliced(own.at, own.end - own.at, line);
    if (last) return lines.toSpliced(last.end, 0, line);
    return [...lines.slice(0, lines.findLastIndex((one) => one.trim()) + 1), "", line, ""];
  });
}

export function removeRule(workspace: Workspace, id: string): void {
  rewrite(workspace, (lines, rules) => {
    const own = rules.filter((rule) => rule.id === id);
    return lines.filter((_, index) => !own.some(({ at, end }) => index >= at && index < end));
  });
}

function rewrite(workspace: Workspace, change: (lines: string[], rules: PromotedRule[]) => string[]): void {
  const [file, { text, rules }] = [rulesFile(workspace), readRules(workspace)];
  if (Number(/<!-- waysign rules, format (\d+)/.exec(text)?.[1]) > RULES_FORMAT)
    throw new WaysignError("schema_newer", {
      message: `${RULES_PATH} has a newer format.`,
      next: "Nothing changed. Upgrade waysign.",
    });
  checkWritable(file);
  const changed = change(splitLines(text), rules).join(lineEndOf(text));
  writeInPlace(file, readTextFile(file).encode(changed), 0o666);
}

function outsideCode(text: string, change: (part: string) => string): string {
  return text
    .split(CODE_SPAN)
    .map((part, index) => (index % 2 === 0 ? change(part) : part))
    .join("");
}
