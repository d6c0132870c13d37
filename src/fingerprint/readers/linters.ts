// Readers for linters whose reports are not in the `file:line: message` form.

import { indentOf } from "../../core/text/text.ts";
import { type ErrorReader, lineFinding, RANK } from "../lines/finding.ts";
import { hasErrorWords } from "../lines/line-kinds.ts";
import { fileName } from "../normalisation/paths.ts";
import { rankOf } from "./diagnostics.ts";

/** `  12:7  error  message  rule`, below a line with the file's name. */
const TABLE_ROW = /^(?:\s*\d+:\d+(?:-\d+:\d+)?|\s+\d+ \|)\s+(error|warning|info|[✖×⚠‼])[\s|]+(\S.*)/i;
/** `  12    message`, without a severity. It counts only right below a file's name or another such row. */
const BARE_ROW = /^\s+\d+(?::\d+)? {2,}(\S.*)/;
const LONE_FILE = /^\S+\.[A-Za-z]\w*:?$/;
const FILE_HEADING = /^(?:FILE: )?(?=\S)(\S*\w|.*\.\w+)$/;
const WARNING_SIGN = /^[⚠‼!iℹ]$/;
const COLUMN_GAP = /\s{2,}/g;
/** The rule's id at the end of a row. */
const LAST_COLUMN = /\s{2}\(?([@\w/-]+)\)?$/;

/** `^--^ SC2086 (info): message`, below `In file line 3:` and the source. */
const SHELLCHECK_FINDING = /^\s*\^[-^]* ([A-Z]+\d+)(?: \(\w+\))?: (.+)/;
const SHELLCHECK_HEADING = /^In (.+) line \d+:$/;

/** `file:3:7 rule ━━━━` */
const BIOME_HEADING = /^([^\s:]+\.\w+)(?::\d+:\d+)? (\S+) [A-Z ]*━{3}/;
/** `  × message`, where the sign gives the severity. */
const BIOME_MESSAGE = /^\s+([×✖⚠!iℹ]) (.+)/;

/** Reads a row of ESLint's table, a format that Stylelint, yamllint and many others use too. */
export const readLintTable: ErrorReader = (output, index) => {
  // Few lines start with a number, and this check spares the others the regexes.
  if (Number.isNaN(Number.parseInt(output.at(index), 10))) return undefined;
  const [, severity = "", text] = TABLE_ROW.exec(output.at(index)) ?? [];
  if (text === undefined) return readBareRow(output, index);
  const heading = output.findBefore(index, (line) => FILE_HEADING.test(line));
  return {
    category: "diagnostic",
    rank: WARNING_SIGN.test(severity) ? RANK.warning : rankOf(severity),
    message: text.replace(COLUMN_GAP, " "),
    rule: LAST_COLUMN.exec(text)?.[1],
    details: [],
    subject: heading === undefined ? undefined : fileName(FILE_HEADING.exec(output.at(heading))?.[1] ?? ""),
    start: index,
    end: index + 1,
    evidence: heading === undefined ? [index] : [heading, index],
  };
};

/** A row without a severity looks like quoted source, so it needs an error word to count. */
const readBareRow: ErrorReader = (output, index) => {
  const text = BARE_ROW.exec(output.at(index))?.[1];
  if (text === undefined || !hasErrorWords(text)) return undefined;
  const heading = output.findBefore(index, (line) => !BARE_ROW.test(line)) ?? -1;
  if (!LONE_FILE.test(output.at(heading))) return undefined;
  const finding = lineFinding("diagnostic", RANK.stated, text, index);
  return { ...finding, subject: fileName(output.at(heading)), evidence: [heading, index] };
};

/** ShellCheck fails on findings of any severity, so each one counts as an error. */
export const readShellCheck: ErrorReader = (output, index) => {
  const [, rule, text] = SHELLCHECK_FINDING.exec(output.at(index)) ?? [];
  const heading =
    rule === undefined ? undefined : output.findBefore(index, (line) => SHELLCHECK_HEADING.test(line));
  if (heading === undefined) return undefined;
  return {
    category: "diagnostic",
    rank: RANK.diagnosed,
    message: `${rule}: ${text}`,
    rule,
    details: output.textOf([heading + 1]),
    subject: fileName(SHELLCHECK_HEADING.exec(output.at(heading))?.[1] ?? ""),
    start: index,
    end: index + 1,
    evidence: [heading, heading + 1, index],
  };
};

/** The heading has the file and the rule, and the first line below it has the severity and the message. */
export const readBiomeReport: ErrorReader = (output, index) => {
  const [, file, rule] = BIOME_HEADING.exec(output.at(index)) ?? [];
  if (file === undefined) return undefined;
  const end = output.endOfRun(index + 1, (line) => line === "" || indentOf(line) > 0);
  const messageAt = output.at(index + 1) === "" ? index + 2 : index + 1;
  const [, sign = "", message] = BIOME_MESSAGE.exec(output.at(messageAt)) ?? [];
  if (message === undefined) return undefined;
  return {
    category: "diagnostic",
    rank: WARNING_SIGN.test(sign) ? RANK.warning : RANK.diagnosed,
    message: `${rule}: ${message}`,
    rule,
    details: [],
    subject: fileName(file),
    start: index,
    end,
    evidence: [index, messageAt],
  };
};
