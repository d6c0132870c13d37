import { lineFinding, RANK, type Reader } from "../lines/finding.ts";
import { isTroubled } from "../lines/line-kinds.ts";
import { indentOf } from "../lines/output-lines.ts";
import { fileName } from "../normalisation/paths.ts";
import { rankOf } from "./diagnostics.ts";

/** `  12:7  error  message  rule`, below a line with the file's name. */
const TABLE_ROW = /^(?:\s*\d+:\d+(?:-\d+:\d+)?|\s+\d+ \|)\s+(error|warning|info|[✖×⚠‼])[\s|]+(\S.*)/i;
/** `  12    message`, which is a row only right below the file's name or another row. */
const BARE_ROW = /^\s+\d+(?::\d+)? {2,}(\S.*)/;
const LONE_FILE = /^\S+\.[A-Za-z]\w*:?$/;
const FILE_HEADING = /^(?:FILE: )?(?=\S)(\S*\w|.*\.\w+)$/;
const WARNING_SIGN = /^[⚠‼!iℹ]$/;
const COLUMN_GAP = /\s{2,}/g;
const LAST_COLUMN = /\s{2}\(?([@\w/-]+)\)?$/;

/** `^--^ SC2086 (info): message`, below `In file line 3:` and the source. */
const MARKED_RULE = /^\s*\^[-^]* ([A-Z]+\d+)(?: \(\w+\))?: (.+)/;
const MARKED_FILE = /^In (.+) line \d+:$/;

/** `file:3:7 rule ━━━━`, as from Biome. */
const RULED_HEADING = /^([^\s:]+\.\w+)(?::\d+:\d+)? (\S+) [A-Z ]*━{3}/;
const SIGNED_MESSAGE = /^\s+([×✖⚠!iℹ]) (.+)/;

/** The table of ESLint, which Stylelint, yamllint and many others have taken over. */
export const readLintTable: Reader = (output, index) => {
  // Few lines open with a number, and the patterns are not even compiled for the others.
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

/** Without a severity, only a word of trouble tells such a row from a line of quoted source. */
const readBareRow: Reader = (output, index) => {
  const text = BARE_ROW.exec(output.at(index))?.[1];
  if (text === undefined || !isTroubled(text)) return undefined;
  const heading = output.findBefore(index, (line) => !BARE_ROW.test(line)) ?? -1;
  if (!LONE_FILE.test(output.at(heading))) return undefined;
  const finding = lineFinding("diagnostic", RANK.stated, text, index);
  return { ...finding, subject: fileName(output.at(heading)), evidence: [heading, index] };
};

/** ShellCheck fails on findings of any level, so each one counts. */
export const readMarkedRule: Reader = (output, index) => {
  const [, rule, text] = MARKED_RULE.exec(output.at(index)) ?? [];
  const heading = rule === undefined ? undefined : output.findBefore(index, (line) => MARKED_FILE.test(line));
  if (heading === undefined) return undefined;
  return {
    category: "diagnostic",
    rank: RANK.diagnosed,
    message: `${rule}: ${text}`,
    rule,
    details: output.textOf([heading + 1]),
    subject: fileName(MARKED_FILE.exec(output.at(heading))?.[1] ?? ""),
    start: index,
    end: index + 1,
    evidence: [heading, heading + 1, index],
  };
};

/** The place and the rule head the report, and its first line has the severity and the message. */
export const readRuledReport: Reader = (output, index) => {
  const [, file, rule] = RULED_HEADING.exec(output.at(index)) ?? [];
  if (file === undefined) return undefined;
  const end = output.endOfRun(index + 1, (line) => line === "" || indentOf(line) > 0);
  const messageAt = output.at(index + 1) === "" ? index + 2 : index + 1;
  const [, sign = "", message] = SIGNED_MESSAGE.exec(output.at(messageAt)) ?? [];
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
