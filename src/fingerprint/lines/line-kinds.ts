import { anyOf } from "../../core/text/patterns.ts";
import { FOREIGN_ERROR, FOREIGN_TROUBLE } from "../collection/error-words.ts";
import { PROGRESS_REPEATS_MIN } from "../limits.ts";
import { firstWord, indentOf, type OutputLines } from "./output-lines.ts";
import { isScenery } from "./quoted-source.ts";
import { ADVICE, CUT, INTRODUCES, OPENS_STEP, ROUTINE, WRAPPER } from "./shapes.ts";

/** How a line speaks of trouble. Silent lines have no bearing on a failure at all. */
export type Tone = "declares" | "hints" | "warns" | "neutral" | "advises" | "chatters" | "silent";

/** A line that declares an error: by a label, by a code, or in the system's own words. */
const DECLARES = anyOf([
  /(?:^|[\s:[(<|])(?:[Ee]rror|[Ff]atal|[Ff]ailure|[Ff]ailed|[Pp]anic|[Ee]xception)(?: ?\[[\w-]+\]| \(?[A-Z]*\d+\)?)? ?[:\]!]/,
  /^\W*(?:[Ee]rror|[Ff]atal)\b(?![./-])|\b(?:ERROR|FATAL|CRITICAL|SEVERE|CONFLICT|FAILED|FAIL|PANIC)\b|\bERR[!_:]|[a-z]Error\b[:\]]/,
  /^(?:E: |npm error |\s*[✖✘✗×❌] *\S| ! \[)|: \*\*\* |\b(?:level|severity)"?[=:] ?"?(?:error|fatal)|\b(?:[Ss]yntax|[Pp]arse|[Rr]untime) error\b/,
  /No such file|Permission denied|Connection (?:refused|reset|timed out)|not permitted|already in use|No space left|command not found|: not found|unbound variable/,
  /\bE(?:NOENT|ACCES|PERM|CONN[A-Z]+|ADDRINUSE|TIMEDOUT|NOTFOUND|NOSPC|EXIST)\b|\bAssertion .* failed| at \S+ line \d+[.,]/,
  /^terminate called |^libc\+\+abi: |^Unhandled |^\*\* \(|\[(?:emerg|crit|alert|ALERT)\]/,
  new RegExp(`(?<![A-Za-z])(?:${FOREIGN_ERROR}) ?[:：]`),
]);

/** Words of trouble, which routine output uses too. */
const HINTS = anyOf(
  [
    /(?<![\w/.-])(?:error(?:s|ed)?|fail(?:ed|s|ure)?|cannot|[a-z]{2,6}n't|unable|invalid|illegal|unknown|unrecognized|unexpected|unsupported|undefined|unresolved|missing|denied|refused|rejected|forbidden|unauthorized|timed out|mismatch|violat(?:es|ion)|conflicts?|exceeded|expect(?:ed|ing)|required|must|should|not|no)(?![\w/-]|\.\w)/,
    /\b(?:too (?:many|few|long|short|large|big|small)|out of (?:memory|range|bounds|space)|bad(?= [a-z])|wrong|corrupt(?:ed)?|malformed|incompatible|duplicate|overflow|un(?:declared|bound|matched|terminated|reachable|available))(?![\w/-]|\.\w)/,
    new RegExp(FOREIGN_TROUBLE),
  ],
  "i",
);

/** `tar: …` or `run.sh: line 3: …`: by custom, only complaints carry the program's name. */
export const SIGNED = /^(?:\.{0,2}\/)?[a-z][\w./+-]*(?:\[\d+\])?: \S/;
/** `branch: main` */
const FIELD = /^[a-z]+: [\w.-]+$/;
export const LABELLED = /^(?:fatal|error|Error|FATAL)\b/;
export const WARNS = /^\W*(?:\S+:? ){0,2}\W?(?:warn(?:ing)?\b|\w*Warning:|deprecat)|^[WN]: /i;
/** A command that make or a script has echoed. */
const ECHOED = anyOf([
  /^(?:>|echo) |^(?:make|ninja)$/,
  /^\.{0,2}\/(?!\S*:\d)\S+(?: |$)(?!.*: )/, // a program by its path
  /^\W{0,4}(?:[A-Z_]+=\S* )+(?:\.{0,2}\/\w|[a-z][\w-]*(?: |$))/, // a program behind its variables
  /^(?:bash|sh|node|npx?|npm|python3?|ruby|perl|php|java|go|cargo) \S+(?!.*: )/,
  /^[a-z][\w.+-]* (?:[^\s:]+ )*?(?:--?[A-Za-z]|&& |[|<>] [a-z])(?!.*: )/, // any program, with a flag or an operator
]);
/** Advice such as "use option -D." names a flag too, but ends as a sentence does. */
const SENTENCE = /^(?!echo )[a-z]+ .*\w\.$/;
const looksEchoed = (line: string): boolean => ECHOED.test(line) && !SENTENCE.test(line);
export const HOUSEKEEPING = /^\W*(?:clean.?up|tear.?down|elapsed|duration|total time)\b/i;
const PROGRESS_VERBS =
  "add analy[sz] apply assembl build bundl cach check clean clon collect compil compress configur connect " +
  "convert copy creat delet deploy download execut exit extract fetch format generat initiali[sz] install link " +
  "lint listen load look migrat open optimi[sz] packag pack pars patch prepar process publish pull push read remov " +
  "render resolv restor runn sav scann search send sett start stopp sync test try unpack updat upload us " +
  "validat verify wait watch writ";

/** A program's account of its progress, if no word of trouble is in it. */
const CHATTER = anyOf(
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
/** A name such as `shipping` or `ready` is no progress where it stands in source, a list or a complaint. */
const NAMES_RATHER_THAN_REPORTS = anyOf([
  /[;{}]$|<\/\w|\w<</, // source
  /^(?:! |\d+\) |[*-] \S+: |[A-Z]{4,} [A-Z]+: )/, // a failed item, an item of a list, or a field
  /^[\w./-]+\.[a-z]\w*$|\balready been\b/, // a lone file, or a clash
]);
/** Warnings about the future, and npm's, which no command fails on. */
const FOREWARNING = /deprecat|experimental|^npm warn/i;
/** A server's own words, which git passes on, give the reason for a refusal. */
const FROM_SERVER = /^remote: (?!Total )\w/;
const SURVIVED = /[,;(-] ?(?:continuing|ignoring|skipping|falling back)\b/i;
/** Its name differs in every run. */
const POINTS_AT_LOG = /\blogs?\b/i;
const OF_NINJA = /^ninja: /;
const NUMBER = /\d+/g;
/** `elixir a.exs`, as make echoes it. */
export const PROGRAM_AND_FILE = /^([a-z][\w.+-]*) [\w./-]+\.\w+$/;
const OPENS_ADDED_LINES = /^(?:---|\d+a[\d,]+)$/;
const HEADS_ERRORS = /^\W*errors:$/i;
const HEADS_LESSER_ITEMS = /^\W*(?:warnings|suggestions|hints|notes):$/i;
const LIST_ITEM = /^(?:\s|\d+[.)] |[-*•] )/;
const TAG = /^(?:npm (?:error|ERR!)|\[ERROR\]|remote:) ?/;

export function tonesOf(output: OutputLines): Tone[] {
  let adviceDepth = Infinity;
  const tones = output.lines.map((line, index): Tone => {
    const text = line.replace(TAG, "");
    const advises = ADVICE.test(text);
    const inAdvice = indentOf(text) > adviceDepth;
    if (!inAdvice) adviceDepth = advises ? indentOf(text) : Infinity;
    const tone = toneOf(output, index);
    if (advises) return tone === "silent" || POINTS_AT_LOG.test(text) ? "silent" : "advises";
    const declaresByItself = tone === "declares" && text === line;
    return inAdvice && !declaresByItself ? "silent" : tone;
  });
  return withOpeningEcho(output, withProgress(output, withoutLesserLists(output, tones)));
}

/** Beside a list of errors, a list of warnings is not why the program failed. */
function withoutLesserLists(output: OutputLines, tones: Tone[]): Tone[] {
  if (!output.hasBefore(output.lines.length, HEADS_ERRORS)) return tones;
  let inList = false;
  return tones.map((tone, index) => {
    const line = output.at(index);
    inList = HEADS_LESSER_ITEMS.test(line) || (inList && (LIST_ITEM.test(line) || CUT.test(line)));
    return inList ? "silent" : tone;
  });
}

/** A program and a file before anything else is said are an echoed command, unless they open a list. */
function withOpeningEcho(output: OutputLines, tones: Tone[]): Tone[] {
  const first = tones.findIndex((tone) => tone !== "silent" && tone !== "chatters");
  const program = PROGRAM_AND_FILE.exec(output.at(first))?.[1];
  if (tones[first] !== "neutral" || program === undefined) return tones;
  const opensList = PROGRAM_AND_FILE.exec(output.at(first + 1))?.[1] === program;
  return opensList ? tones : tones.with(first, "chatters");
}

/** Progress in any words: plain lines that recur with other numbers. */
function withProgress(output: OutputLines, tones: Tone[]): Tone[] {
  const isPlain = (index: number) => tones[index] === "neutral" && indentOf(output.at(index)) === 0;
  const kinds = output.lines.map((line, index) => (isPlain(index) ? line.replace(NUMBER, "") : undefined));
  const counts = new Map<string | undefined, number>();
  for (const kind of kinds) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  const recurs = (kind?: string) => kind !== undefined && (counts.get(kind) ?? 0) >= PROGRESS_REPEATS_MIN;
  return tones.map((tone, index) => (recurs(kinds[index]) ? "chatters" : tone));
}

/** The program whose name stands before a line. A level of severity is none, nor is the name of a field. */
export function signerOf(line: string): string | undefined {
  const isSigned = SIGNED.test(line) && ![LABELLED, WARNS, FIELD].some((form) => form.test(line));
  return isSigned ? firstWord(line) : undefined;
}

export function isTroubled(line: string): boolean {
  return HINTS.test(line) || DECLARES.test(line);
}

export function isEcho(output: OutputLines, index: number): boolean {
  return looksEchoed(output.at(index)) && !isQuotation(output, index);
}

/** Lines behind `> ` quote the input where a colon or the heading of a plain diff leads on to them. */
function isQuotation(output: OutputLines, index: number): boolean {
  if (!output.at(index).startsWith(">")) return false;
  const lead = output.at(output.findBefore(index, (line) => !line.startsWith(">")) ?? -1);
  return INTRODUCES.test(lead) || OPENS_ADDED_LINES.test(lead);
}

export function isBanner(line: string): boolean {
  return ROUTINE.test(line) || looksEchoed(line);
}

function toneOf(output: OutputLines, index: number): Tone {
  const line = output.at(index);
  if (line === "" || ROUTINE.test(line) || WRAPPER.test(line)) return "silent";
  // Ninja names the target that failed in the words in which other runners name a test.
  if (line.startsWith("FAILED: ") && output.hasBefore(output.lines.length, OF_NINJA)) return "silent";
  // npm echoes a script below its name, and an echo may hold any word.
  if (line.startsWith("> ") && OPENS_STEP.test(output.at(index - 1))) return "silent";
  if (WARNS.test(line) && !LABELLED.test(line)) return FOREWARNING.test(line) ? "silent" : "warns";
  if (SURVIVED.test(line)) return "chatters";
  const declares = DECLARES.test(line);
  // Some tools put their caret right below the message, where it looks like quoted source.
  if (isScenery(output, index) && !(declares && SIGNED.test(line))) return "silent";
  if (declares) return "declares";
  if (HINTS.test(line)) return SIGNED.test(line) ? "declares" : "hints";
  if (FROM_SERVER.test(line) && !CHATTER.test(line.replace(TAG, ""))) return "hints";
  if (isEcho(output, index)) return "silent";
  const isItem = indentOf(line) > 0 || (SIGNED.test(line) && !HOUSEKEEPING.test(line));
  return !isItem && CHATTER.test(line) && !NAMES_RATHER_THAN_REPORTS.test(line) ? "chatters" : "neutral";
}
