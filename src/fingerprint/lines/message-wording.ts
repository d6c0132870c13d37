import { anyOf } from "../../core/text/patterns.ts";
import { normalise } from "../normalisation/normalise.ts";
import { type Finding, wordsOf } from "./finding.ts";

const wordSet = (list: string) => new Set(list.split(/\s+/));

/** Words with which any program announces that it failed. */
const VERDICT_WORDS = wordSet(
  `a an the and or of in on at to for with by from due is are was were be been has have had not no some one
  more all this that it there above below previous following during while after see details found generated
  error errors err e fatal fail failed failure failures failing exception warning warnings problem problems
  issue issues offense offenses abort aborted aborting stop stopped stopping exit exited exiting code status
  return returned non zero nonzero occurred encountered detected something went wrong oops sorry cannot can
  t could unable continue complete completed finished done giving up ended build built compile compiled
  compilation command process program script task tasks job step run running execution operation test tests
  suite suites check checks checked scanned lint validation file files source total passed skipped result summary
  time duration elapsed ms s seconds successfully unsuccessful line npm`,
);

/** Words for a reason that any program can meet. */
const REASON_WORDS = wordSet(
  `permission access denied permitted such directory invalid argument bad input timeout timed out connection
  refused killed terminated segmentation fault core dumped bus illegal instruction floating point trap memory
  broken pipe assertion assertionerror runtimeerror panic unknown unexpected internal package packages`,
);

const WORD = /[A-Za-z_]+|[\u00c0-\u1fff\u3040-\ud7ff]/g;
/** A status, a port or an address names something. A count, a line or an exit code does not. */
const TELLING_NUMBER =
  /(?<!exit code |exit status |[Tt]ests(?: run)?: |[Ll]ine:? |\.)\b\d{3,}\b(?! ?(?:ms|s|errors|files|tests|problems|passed)\b)/;
/** "3 scenarios passed, 1 failed": it changes with every test that is added. */
const TALLY =
  /^(?=.*\d (?:\w+ )?(?:fail|error))\W*(?:\d+ [a-z]+(?: [a-z]+)?(?:, | \/ | \| | (?=:)|$)){2,}(?::? ?[\d.]+ ?\w+)?$/;
const NAME = anyOf([
  /(?:["`‘]|(?<!\w)')[^\s"'`’\w]{0,3}\w/, // in quotes, but not mere punctuation as in "expected ';'"
  /\b[A-Z]+\d{3,}\b|\bsymbol: /, // an error code, or a compiler's own note of the name
  /\w\.[a-z]+: /, // "config.h: No such file"
  // "undefined: total", but neither a message of one word behind its level or place, nor a field as in "Scope: top"
  /(?<!\b(?:[Ee]rror|ERROR|[Ff]atal|FATAL|[Ww]arning)|:\d{1,9}|\s[A-Z][a-z]{1,20}): [A-Za-z_$][\w$./-]*$/,
]);
const SAYS_MISSING =
  /\b(?:un(?:declared|defined|resolved|known|bound)|not (?:been )?(?:defined|declared|found)|(?:cannot|can't|could not) (?:find|resolve)|no such|implicit declaration)\b/i;
const QUOTED = String.raw`["\`‘'<][^\s"'\`’>]{1,200}["'\`’>]`;
const UNKNOWN = "un(?:declared|defined|resolved|known|bound|recogni[sz]ed|supported|used)|duplicate";
const NOT_FOUND = "(?:cannot|can't|could not|unable to) (?:find|resolve|locate)|no such";
const IS_ABSENT =
  "not (?:been )?(?:defined|declared|found|recogni[sz]ed|bound|installed|exported|exist)|is missing";
/** Behind a preposition comes the place, and not the culprit. */
const NO_PLACE = String.raw`(?!(?:in|at|on|of|for|from|near|while)\b)`;
/** Up to three words for the kind of thing. */
const KIND = `(?: ${NO_PLACE}[a-z]+){0,3}`;
const CULPRIT = anyOf(
  [
    new RegExp(
      String.raw`\b(?:${UNKNOWN}|${NOT_FOUND}|${IS_ABSENT})${KIND}(?::? ${QUOTED}|: (?![\d.]+(?:,|$))[\w$./-]+(?:,|$))`,
    ),
    new RegExp(String.raw`${QUOTED}(?: ?:)?${KIND} (?:${UNKNOWN}|${IS_ABSENT})\b`),
    /\S: No such file/,
  ],
  "i",
);
/** A word in quotes that is no file. */
const QUOTED_NAME = /(?<!\w)["`‘'][\w$@-]+["'`’]/;
/** A file that a message is about, unlike one in which something else is wrong. */
const OPERAND = /(?<!\b(?:in|at|of|from|file)) [\w./-]+\.[A-Za-z]{1,5}(?![\w/]|:\d|,? \(?line)/;
/** Whatever stands in quotes or brackets, or is spelled as a file, unless it is only where the fault lies. */
const SUBJECT = anyOf([
  /(?<!\b(?:in|at|of|from|file):? )(?:["`‘«]|(?<!\w)')[^\s"'`’]{1,200}["'`’»](?![,:]? (?:at )?line)/,
  /\s(?:\{\w+\}|<[A-Za-z]\w*>|\([A-Za-z_]\w+\)\.?$|--[a-z])/,
  /^\S+: \S*[A-Za-z]\.[A-Za-z]\w*: [A-Za-z]+ [a-z]/, // "gzip: a.gz: not in gzip format"
  /[a-z] [a-z]+: (?=\S{0,8}[A-Za-z])\S{1,200}(?:$|\t| (?:at|in|on) )/, // "no matches found: a*"
]);
/** A file that opens a sentence, with no line behind it. */
const LISTS_FILE = /^[\w./-]+\.[A-Za-z]{1,5}:? [A-Za-z]{2}(?!.*\bline\b)/;
const GIVES_LINE = /\bline:? ?\d|\blines \d+-\d|:\d+:|\w\.[A-Za-z]{1,8}(?:"?:\d{1,3}\b| ?[([]\d+[,)\]])/i;
const GIVES_COLUMN =
  /\.[A-Za-z]\w{0,7}(?:[: ]\d+[:.,]|\(\d+, ?)\d|\bline \d+,? col(?:umn)? \d|(?:: | at )\d+: ?\d+(?:: |$)/i;
/** It quotes values, and the same values turn up in many tests. */
const COMPARES =
  /assert|(?<!un)expect|\bequal|\bactual\b|\bgot\b|\bshould\b|\bwant|mismatch|[^=!][=!]==?[^=>]/i;
/** A parser or a type checker expects things too, but of the text that it names. */
const OF_A_PARSER =
  /(?:syntax|pars(?:er?|ing)) ?error|\bline \d+,? col|\bunexpected\b|\btype mismatch|\bexpected type\b/i;
const COUNT_OF_ERRORS =
  /(?<![\w.:-])(?<!(?:line|col|column) )[1-9]\d* (?:[a-z]+ ){0,2}(?:errors?|problems?|failures?|issues?|violations?)\b(?!.*:)/i;
export const ABOUT_WARNINGS = /\bwarnings?\b/i;
/** A file, an address, a flag, or a name as programs spell them. */
const IDENTIFIER = /[A-Za-z][./_]\w|\w[./_][A-Za-z]|[a-z][A-Z]|\s--?[a-z]|\w:\d|[a-z]\d|: \S+: /;
/** The class of an exception, or the level of a log line, with the program before it. */
const LABEL = /^(?:[\w./-]+: )?\W*[\w.$:\\]*(?:error|exception|fatal|panic)\b\W*/i;
/** It says what could not be done, and no colon leads on to why. What was not found is its own reason. */
const UNEXPLAINED =
  /\b(?:(?:could not|couldn't|cannot|can't|unable to|failed to) (?!find|resolve|locate|read prop)|failed\b|aborted\b)(?!.*(?:: |\bwith (?:status|code)))/i;
const ENDS_IN_EXIT_CODE = /\b(?:error|exit(?:ed)?|code|status):? \d{1,3}\W?$/i;
const TOPIC_WORD = /(?<![<a-z])[a-z]{5,}/g;
const STEM_CHARS = 5;
/** Stems that any two lines of a build may share. */
const COMMON_STEMS = wordSet("error faile failu fatal build runni start compi tests could files proce comma");

/** "Build failed", "2 errors": no more than the exit code tells. */
export function saysNothing(text: string): boolean {
  return TALLY.test(text) || (hasOnly(text, (word) => VERDICT_WORDS.has(word)) && !namesCulprit(text));
}

/** "Permission denied": perhaps a reason, but nothing to tell one program's failure from another's. */
export function saysLittle(text: string): boolean {
  return hasOnly(text, (word) => VERDICT_WORDS.has(word) || REASON_WORDS.has(word)) && !namesCulprit(text);
}

/** Whether a message holds a name or a code, unlike "expected expression" or "undefined variable". */
export function namesSomething(message: string): boolean {
  return NAME.test(message);
}

/** A name that is missing has one fix, on whichever line and in whichever step it is used first. */
export function namesWhatIsMissing(finding: Pick<Finding, "message" | "details">): boolean {
  const { message, details } = finding;
  const complaint = message.endsWith("Error:") ? (details[0] ?? "") : message;
  return saysMissing(complaint) && namesSomething(wordsOf(finding));
}

/** "Unknown option 'frob'", unlike "unknown option in 'a.conf'", which leaves open which. */
export function namesCulprit(text: string): boolean {
  return CULPRIT.test(text);
}

/** A thing of the user's, such as a name, a key or an operand. A place alone is none. */
export function namesParticular(text: string): boolean {
  return [SUBJECT, OPERAND, CULPRIT, QUOTED_NAME, LISTS_FILE].some((form) => form.test(text));
}

export function givesLine(message: string): boolean {
  return GIVES_LINE.test(message) || givesColumn(message);
}

export function givesColumn(message: string): boolean {
  return GIVES_COLUMN.test(message);
}

export function holdsComparison(message: string, details: string[] = []): boolean {
  return COMPARES.test(wordsOf({ message, details })) && !OF_A_PARSER.test(message);
}

function saysMissing(message: string): boolean {
  return SAYS_MISSING.test(message);
}

export function quotesName(message: string): boolean {
  return QUOTED_NAME.test(message);
}

export function namesOperand(message: string): boolean {
  return OPERAND.test(message);
}

/** "Found 2 errors", in whatever other words, with no colon that leads on to them. */
export function countsErrors(text: string): boolean {
  return COUNT_OF_ERRORS.test(text);
}

/** "Invalid settings": it could be said of many things, and does not tell of which. */
export function isVague(message: string): boolean {
  const words = normalise(message).replace(LABEL, "");
  return !NAME.test(words) && !IDENTIFIER.test(words);
}

/** "Could not apply 0042.sql": the reason must be on another line. */
export function lacksReason(message: string): boolean {
  return UNEXPLAINED.test(message);
}

/** "Task 'build' failed", "[a.txt] Error 1": it passes on the failure of something that has spoken before. */
export function relaysFailure(message: string): boolean {
  return lacksReason(message) || ENDS_IN_EXIT_CODE.test(message);
}

export function shareTopic(one: string, other: string): boolean {
  const stems = new Set(stemsOf(one));
  return stemsOf(other).some((stem) => stems.has(stem) && !COMMON_STEMS.has(stem));
}

function stemsOf(text: string): string[] {
  return (normalise(text).toLowerCase().match(TOPIC_WORD) ?? []).map((word) => word.slice(0, STEM_CHARS));
}

function hasOnly(text: string, isAllowed: (word: string) => boolean): boolean {
  const words = text.match(WORD) ?? [];
  return words.every((word) => isAllowed(word.toLowerCase())) && !TELLING_NUMBER.test(text);
}
