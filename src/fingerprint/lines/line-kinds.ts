// Sorts the lines of an output into kinds by their wording alone. This is how errors are found in the output
// of tools that no reader knows, and how noise is told from lines that may matter.

import { anyOf } from "../../core/text/patterns.ts";
import { indentOf } from "../../core/text/text.ts";
import { FOREIGN_ERROR, FOREIGN_ERROR_WORDS } from "../collection/error-words.ts";
import { PROGRESS_REPEATS_MIN } from "../limits.ts";
import { firstWord, type OutputLines } from "./output-lines.ts";
import { carriesNoMessage } from "./quoted-source.ts";
import { ADVICE, CUT, ENDS_IN_COLON, OPENS_STEP, ROUTINE, WRAPPER } from "./shapes.ts";

/**
 * What a line is, judged by its wording:
 * - `error` declares an error: `fatal: bad object`.
 * - `errorWords` has a word such as "cannot" or "missing", which routine output uses too.
 * - `warning`, `advice` and `progress` are what they say.
 * - `ignored` has no bearing on a failure, or no message of its own: routine logs, frames, echoed commands.
 * - `neutral` is anything else.
 */
export type OutputLineKind =
  "error" | "errorWords" | "warning" | "neutral" | "advice" | "progress" | "ignored";

/** A line that declares an error: by a label, by a code, or in the operating system's own words. */
const DECLARES_ERROR = anyOf([
  /(?:^|[\s:[(<|])(?:[Ee]rror|[Ff]atal|[Ff]ailure|[Ff]ailed|[Pp]anic|[Ee]xception)(?: ?\[[\w-]+\]| \(?[A-Z]*\d+\)?)? ?[:\]!]/,
  /^\W*(?:[Ee]rror|[Ff]atal)\b(?![./-])|\b(?:ERROR|FATAL|CRITICAL|SEVERE|CONFLICT|FAILED|FAIL|PANIC)\b|\bERR[!_:]|[a-z]Error\b[:\]]/,
  /^(?:E: |npm error |\s*[✖✘✗×❌] *\S| ! \[)|: \*\*\* |\b(?:level|severity)"?[=:] ?"?(?:error|fatal)|\b(?:[Ss]yntax|[Pp]arse|[Rr]untime) error\b/,
  /No such file|Permission denied|Connection (?:refused|reset|timed out)|not permitted|already in use|No space left|command not found|: not found|unbound variable/,
  /\bE(?:NOENT|ACCES|PERM|CONN[A-Z]+|ADDRINUSE|TIMEDOUT|NOTFOUND|NOSPC|EXIST)\b|\bAssertion .* failed| at \S+ line \d+[.,]/,
  /^terminate called |^libc\+\+abi: |^Unhandled |^\*\* \(|\[(?:emerg|crit|alert|ALERT)\]/,
  new RegExp(`(?<![A-Za-z])(?:${FOREIGN_ERROR}) ?[:：]`),
]);

/** Words that suggest an error, but that routine output uses too. */
const ERROR_WORDS = anyOf(
  [
    /(?<![\w/.-])(?:error(?:s|ed)?|fail(?:ed|s|ure)?|cannot|[a-z]{2,6}n't|unable|invalid|illegal|unknown|unrecognized|unexpected|unsupported|undefined|unresolved|missing|denied|refused|rejected|forbidden|unauthorized|timed out|mismatch|violat(?:es|ion)|conflicts?|exceeded|expect(?:ed|ing)|required|must|should|not|no)(?![\w/-]|\.\w)/,
    /\b(?:too (?:many|few|long|short|large|big|small)|out of (?:memory|range|bounds|space)|bad(?= [a-z])|wrong|corrupt(?:ed)?|malformed|incompatible|duplicate|overflow|un(?:declared|bound|matched|terminated|reachable|available))(?![\w/-]|\.\w)/,
    new RegExp(FOREIGN_ERROR_WORDS),
  ],
  "i",
);

/**
 * `tar: …` or `run.sh: line 3: …`. By Unix custom, only errors and warnings start with the program's name.
 */
export const PROGRAM_PREFIX = /^(?:\.{0,2}\/)?[a-z][\w./+-]*(?:\[\d+\])?: \S/;
/** `branch: main`, which looks like a program's prefix but is a name and a value. */
const FIELD = /^[a-z]+: [\w.-]+$/;
export const ERROR_PREFIX = /^(?:fatal|error|Error|FATAL)\b/;
/** `warning: …`, `DeprecationWarning: …` or apt's `W: …`, after at most two other words. */
export const WARNING = /^\W*(?:\S+:? ){0,2}\W?(?:warn(?:ing)?\b|\w*Warning:|deprecat)|^[WN]: /i;
/** A command that make or a script has echoed. */
const ECHOED = anyOf([
  /^(?:>|echo) |^(?:make|ninja)$/,
  /^\.{0,2}\/(?!\S*:\d)\S+(?: |$)(?!.*: )/, // a program by its path
  /^\W{0,4}(?:[A-Z_]+=\S* )+(?:\.{0,2}\/\w|[a-z][\w-]*(?: |$))/, // a program behind its variables
  /^(?:bash|sh|node|npx?|npm|python3?|ruby|perl|php|java|go|cargo) \S+(?!.*: )/,
  /^[a-z][\w.+-]* (?:[^\s:]+ )*?(?:--?[A-Za-z]|&& |[|<>] [a-z])(?!.*: )/, // any program, with a flag or an operator
]);
/** Advice such as "use option -D." has a flag as a command does, but ends in a full stop. */
const SENTENCE = /^(?!echo )[a-z]+ .*\w\.$/;
const looksEchoed = (line: string): boolean => ECHOED.test(line) && !SENTENCE.test(line);
/** What a script prints after the work is over, about cleaning up or the time taken. */
export const HOUSEKEEPING = /^\W*(?:clean.?up|tear.?down|elapsed|duration|total time)\b/i;
/** Verb stems that report progress when "ing" follows. */
const PROGRESS_VERBS =
  "add analy[sz] apply assembl build bundl cach check clean clon collect compil compress configur connect " +
  "convert copy creat delet deploy download execut exit extract fetch format generat initiali[sz] install link " +
  "lint listen load look migrat open optimi[sz] packag pack pars patch prepar process publish pull push read remov " +
  "render resolv restor runn sav scann search send sett start stopp sync test try unpack updat upload us " +
  "validat verify wait watch writ";

/** The wordings of a progress message. They are tested only on lines without an error word. */
const PROGRESS = anyOf(
  [
    // Only known verbs, since any other word in -ing may be a name, as "Billing" is.
    new RegExp(String.raw`^\W*(?:re-?)?(?:${PROGRESS_VERBS.replaceAll(" ", "|")})ing\b`),
    /^\W*[a-z]{2,}ing\b.*(?:\.\.\.|…)$/,
    /^\W*(?:step|stage) \d|^[=#*-]{2,} \w/,
    /\b(?:done|finished|completed?|took|ready|started|succe(?:ss|ssfully|eded))\b/,
    /^\W*(?:\w+:? ){0,3}(?:saved|written|wrote|loaded|removed|deleted|created|generated|compiled|uploaded|copied|installed|stopped|restored|cached)\b/,
    HOUSEKEEPING,
  ],
  "i",
);
/** Lines in which a word such as `loading` or `ready` is a name, and does not report progress. */
const NOT_PROGRESS = anyOf([
  // Source code.
  /[;{}]$|<\/\w|\w<</,
  // A failed item, a list item, or a field.
  /^(?:! |\d+\) |[*-] \S+: |[A-Z]{4,} [A-Z]+: )/,
  // A lone file name, or a conflict such as "has already been created".
  /^[\w./-]+\.[a-z]\w*$|\balready been\b/,
]);
/** Deprecation warnings and npm's warnings, which no command fails on. */
const HARMLESS_WARNING = /deprecat|experimental|^npm warn/i;
/** `remote: …`, by which git passes on a server's reason for refusing a push. */
const FROM_SERVER = /^remote: (?!Total )\w/;
/** An error that the program got past: "cache is locked, continuing". */
const SURVIVED = /[,;(-] ?(?:continuing|ignoring|skipping|falling back)\b/i;
/** Advice that mentions a log is ignored altogether, because the log's name differs in every run. */
const POINTS_AT_LOG = /\blogs?\b/i;
const NINJA_PREFIX = /^ninja: /;
const NUMBER = /\d+/g;
/** A program and one file, such as `elixir a.exs`, which may be a command that make has echoed. */
export const PROGRAM_AND_FILE = /^([a-z][\w.+-]*) [\w./-]+\.\w+$/;
/** What precedes the `> ` lines in the output of plain `diff`: `---` or `3a4,5`. */
const OPENS_ADDED_LINES = /^(?:---|\d+a[\d,]+)$/;
const ERRORS_HEADING = /^\W*errors:$/i;
const WARNINGS_HEADING = /^\W*(?:warnings|suggestions|hints|notes):$/i;
const LIST_ITEM = /^(?:\s|\d+[.)] |[-*•] )/;
/** A prefix that npm, Maven or git puts before every line of a message, including its advice. */
const TAG = /^(?:npm (?:error|ERR!)|\[ERROR\]|remote:) ?/;

/** The kind of each line. Lines that are indented below advice are ignored, unless they declare an error. */
export function lineKindsOf(output: OutputLines): OutputLineKind[] {
  let adviceDepth = Infinity;
  const kinds = output.lines.map((line, index): OutputLineKind => {
    const text = line.replace(TAG, "");
    const advises = ADVICE.test(text);
    const inAdvice = indentOf(text) > adviceDepth;
    if (!inAdvice) adviceDepth = advises ? indentOf(text) : Infinity;
    const kind = kindOfLine(output, index);
    if (advises) return kind === "ignored" || POINTS_AT_LOG.test(text) ? "ignored" : "advice";
    const declaresByItself = kind === "error" && text === line;
    return inAdvice && !declaresByItself ? "ignored" : kind;
  });
  return markEchoedCommand(output, markRepeatedProgress(output, ignoreWarningLists(output, kinds)));
}

/** If the output has a list headed `Errors:`, a list headed `Warnings:` is not why the program failed. */
function ignoreWarningLists(output: OutputLines, kinds: OutputLineKind[]): OutputLineKind[] {
  if (!output.hasBefore(output.lines.length, ERRORS_HEADING)) return kinds;
  let inList = false;
  return kinds.map((kind, index) => {
    const line = output.at(index);
    inList = WARNINGS_HEADING.test(line) || (inList && (LIST_ITEM.test(line) || CUT.test(line)));
    return inList ? "ignored" : kind;
  });
}

/**
 * A first line such as `elixir a.exs` is an echoed command and counts as progress. If the next line starts
 * with the same word, as in `modified a.txt`, both are items of a list.
 */
function markEchoedCommand(output: OutputLines, kinds: OutputLineKind[]): OutputLineKind[] {
  const first = kinds.findIndex((kind) => kind !== "ignored" && kind !== "progress");
  const program = PROGRAM_AND_FILE.exec(output.at(first))?.[1];
  if (kinds[first] !== "neutral" || program === undefined) return kinds;
  const opensList = PROGRAM_AND_FILE.exec(output.at(first + 1))?.[1] === program;
  return opensList ? kinds : kinds.with(first, "progress");
}

/**
 * Marks unindented neutral lines as progress if they recur often with other numbers, whatever their words.
 */
function markRepeatedProgress(output: OutputLines, kinds: OutputLineKind[]): OutputLineKind[] {
  const isCandidate = (index: number) => kinds[index] === "neutral" && indentOf(output.at(index)) === 0;
  const templates = output.lines.map((line, index) =>
    isCandidate(index) ? line.replace(NUMBER, "") : undefined,
  );
  const counts = new Map<string | undefined, number>();
  for (const template of templates) counts.set(template, (counts.get(template) ?? 0) + 1);
  const recurs = (template?: string) =>
    template !== undefined && (counts.get(template) ?? 0) >= PROGRESS_REPEATS_MIN;
  return kinds.map((kind, index) => (recurs(templates[index]) ? "progress" : kind));
}

/** The `tar:` of `tar: …`. Undefined for a severity such as `error:` and for a field such as `branch:`. */
export function programPrefixOf(line: string): string | undefined {
  const hasPrefix =
    PROGRAM_PREFIX.test(line) && ![ERROR_PREFIX, WARNING, FIELD].some((form) => form.test(line));
  return hasPrefix ? firstWord(line) : undefined;
}

export function hasErrorWords(line: string): boolean {
  return ERROR_WORDS.test(line) || DECLARES_ERROR.test(line);
}

export function isEchoedCommand(output: OutputLines, index: number): boolean {
  return looksEchoed(output.at(index)) && !isQuotation(output, index);
}

/**
 * Whether a line that starts with `>` quotes text, as after a colon or in a diff, and is no echoed command.
 */
function isQuotation(output: OutputLines, index: number): boolean {
  if (!output.at(index).startsWith(">")) return false;
  const lead = output.at(output.findBefore(index, (line) => !line.startsWith(">")) ?? -1);
  return ENDS_IN_COLON.test(lead) || OPENS_ADDED_LINES.test(lead);
}

export function isRoutineOrEcho(line: string): boolean {
  return ROUTINE.test(line) || looksEchoed(line);
}

function kindOfLine(output: OutputLines, index: number): OutputLineKind {
  const line = output.at(index);
  if (line === "" || ROUTINE.test(line) || WRAPPER.test(line)) return "ignored";
  // Ninja's `FAILED: a.o` only names the target, while a test runner's `FAILED: x` is the error.
  if (line.startsWith("FAILED: ") && output.hasBefore(output.lines.length, NINJA_PREFIX)) return "ignored";
  // npm echoes a script's text below its name, and that text may hold any error word.
  if (line.startsWith("> ") && OPENS_STEP.test(output.at(index - 1))) return "ignored";
  if (WARNING.test(line) && !ERROR_PREFIX.test(line))
    return HARMLESS_WARNING.test(line) ? "ignored" : "warning";
  if (SURVIVED.test(line)) return "progress";
  const declares = DECLARES_ERROR.test(line);
  // A line above carets is normally quoted source, but some tools put them right below `tool: error: …`.
  if (carriesNoMessage(output, index) && !(declares && PROGRAM_PREFIX.test(line))) return "ignored";
  if (declares) return "error";
  if (ERROR_WORDS.test(line)) return PROGRAM_PREFIX.test(line) ? "error" : "errorWords";
  if (FROM_SERVER.test(line) && !PROGRESS.test(line.replace(TAG, ""))) return "errorWords";
  if (isEchoedCommand(output, index)) return "ignored";
  const isItem = indentOf(line) > 0 || (PROGRAM_PREFIX.test(line) && !HOUSEKEEPING.test(line));
  return !isItem && PROGRESS.test(line) && !NOT_PROGRESS.test(line) ? "progress" : "neutral";
}
