// Refuses files that are no plan. Any text would pass for a list of titles, so this looks for the marks of
// what else a text can be.
import { splitLines } from "../../../../core/text/markdown.ts";
import { lineKinds } from "../../../../core/text/markdown-blocks.ts";
import { badPlan } from "../plan.ts";
import type { SourceFile } from "../source.ts";

interface OtherKind {
  name: string;
  extension?: RegExp;
  /** `lines` are the first of the text, without blank ones, code blocks and those that start with "# ". */
  fits(lines: readonly string[]): boolean;
}

const SAMPLE_CHARS = 20_000;
const SAMPLE_LINE_CHARS = 200;
/** The share of a text's lines that must look like one kind of file. */
const TELLING_SHARE = 0.4;
const UNDECODABLE_SHARE_MAX = 0.2;
const NEXT =
  "Give a Markdown plan, a title per line, or an export of beads, Task Master, Backlog.md or GitHub issues.";

/** `feat: add refunds` is a title, so an unindented key counts only with at most one word after it. */
const YAML_LINE = /^(?:(?:- )?[a-z_][\w.-]*:(?: +(?:\S+|["'[{#].*))?|\s+(?:- )?[\w.-]+:(?: .*)?|\s+- .*)$/;
const YAML_START = /^(?:---\n)?(?:- )?[a-z_][\w.-]*:\s/;
const SETTING = /^\s*(?:export )?[\w.-]+ ?= ?\S|^\[[\w." -]+\]$/;
const CODE_START =
  /^(?:#!\/|\/\*|\/\/|r?"""|#(?:include|ifndef|define|pragma) |["']use strict|package [\w.:]+;)/;
const CODE_LINES = [
  /^(?!\s*(?:[-*+]|\d+[.)]) ).*[;{}([]$/,
  /^\s*(?:[)\]}]|\/\/|\/\*|\*\/|@\w+[.(]|["'].*,$)/,
  /^\s*(?:(?:const|let|var) )?[\w.[\]]+ [-+:]?= /,
  /^\s*(?:await |return )?[\w.]+\(.*\),?$/,
  /^\s*(?:def|class|if|elif|else|for|while|with|try|except)\b.*:$/,
  /^(?:import [\w.]+(?: as \w+)?|import .* from .*|from [\w.]+ import .*|package [\w.]+)$/,
  /^\s+(?:return|raise|end|pass)\b/,
  /^(?:FROM|RUN|COPY|WORKDIR|CMD|ENV|EXPOSE) /,
];
/** A sentence that fills one line and goes on in the next. */
const WRAPPED = /^[^-*+\n].{55,}[^.!?\n](?=\n *[a-z])/gm;
const LOG_LINE = /^\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d|^\s+at .*:\d+\)?$/;
/** A comma or semicolon in a sentence has a space after it. */
const SEPARATORS = [/,(?! )/, /;(?! |$)/, /(?<=[\p{L}\d]{2}\S*)\t/u];
const CHECKBOX_OR_TASK = /^[ \t]*(?:[-*+] \[[ xX]\] |#+ Task \d)/m;
const MARKDOWN_FILE = /\.(md|markdown)$/i;

const OTHER_KINDS: OtherKind[] = [
  {
    name: "HTML or XML",
    extension: /\.(html?|xml|svg)$/i,
    fits: (lines) => /^<(\?xml|!doctype|html)/i.test(lines[0] ?? "") || many(lines, /^\s*<\/?[a-z].*>$/i),
  },
  {
    name: "a patch",
    extension: /\.(diff|patch)$/i,
    fits: (lines) => lines.some((line) => /^@@ -\d.* @@/.test(line)),
  },
  { name: "a log", extension: /\.log$/i, fits: (lines) => many(lines, LOG_LINE) },
  {
    name: "YAML",
    extension: /\.ya?ml$/i,
    fits: (lines) => YAML_START.test(lines.join("\n")) && many(lines, YAML_LINE),
  },
  {
    name: "a file of settings",
    extension: /\.(toml|ini|cfg|conf|env|properties|lock)$/i,
    fits: (lines) => many(lines, SETTING),
  },
  {
    name: "source code",
    extension: /\.([cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|[ch](pp)?|cc|cs|php|sh|ps1|sql|s?css|lua)$/i,
    fits: (lines) => CODE_START.test(lines[0] ?? "") || many(lines, ...CODE_LINES),
  },
  { name: "a table, such as CSV", extension: /\.[ct]sv$/i, fits: isTable },
  { name: "prose", fits: isProse },
];

export function refuseOtherFile({ path = "", text }: SourceFile): void {
  const sample = text.slice(0, SAMPLE_CHARS);
  if (sample.includes("\0") || sample.startsWith("%PDF-") || isUndecodable(sample))
    throw badPlan("This is not text in UTF-8, or in UTF-16 with a byte order mark", NEXT);
  const isMarkdown = MARKDOWN_FILE.test(path) || CHECKBOX_OR_TASK.test(text);
  const lines = isMarkdown ? [] : tellingLines(sample);
  const kind =
    OTHER_KINDS.find(({ extension }) => extension?.test(path)) ?? OTHER_KINDS.find(({ fits }) => fits(lines));
  if (kind) throw badPlan(`This is ${kind.name}, and not a plan`, NEXT);
}

function tellingLines(sample: string): string[] {
  const lines = splitLines(sample);
  const { kinds } = lineKinds(lines, { knowsComments: true });
  return lines
    .filter((line, index) => kinds[index] === "prose" && line.trim() && !/^\s*#+( |$)/.test(line))
    .map((line) => line.slice(0, SAMPLE_LINE_CHARS).trimEnd());
}

/** One line alone is never enough, since a title may well quote some code. */
const isTelling = (count: number, lines: readonly string[]): boolean =>
  count > 1 && count >= lines.length * TELLING_SHARE;

function many(lines: readonly string[], ...patterns: RegExp[]): boolean {
  return isTelling(lines.filter((line) => patterns.some((pattern) => pattern.test(line))).length, lines);
}

function isProse(lines: readonly string[]): boolean {
  // In a list whose titles all start in lower case, a long one does not go on in the next line.
  return /^\s*[A-Z]/.test(lines[0] ?? "") && isTelling(lines.join("\n").match(WRAPPED)?.length ?? 0, lines);
}

function isTable(lines: readonly string[]): boolean {
  const rows = lines.map((line) => line.replace(/"[^"]*"/g, "text"));
  return SEPARATORS.some((separator) => separator.test(rows[0] ?? "") && many(rows, separator));
}

/** Decoding has put U+FFFD in place of each byte that fits no character. */
function isUndecodable(sample: string): boolean {
  return sample.split("\ufffd").length - 1 > sample.length * UNDECODABLE_SHARE_MAX;
}
