// Tests on the wording of an error message: whether it names anything, gives a position or compares values.
// The less a message says, the more of the output around it has to enter the signature.

import { anyOf } from "../../core/text/patterns.ts";
import { normalise } from "../normalisation/normalise.ts";
import { type ErrorFinding, fullMessageOf } from "./finding.ts";

const wordSet = (list: string) => new Set(list.split(/\s+/));

/** Words with which any program announces that it failed, without saying why. */
const GENERIC_FAILURE_WORDS = wordSet(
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

/** Words for reasons that any program can have, such as "permission denied". */
const GENERIC_REASON_WORDS = wordSet(
  `permission access denied permitted such directory invalid argument bad input timeout timed out connection
  refused killed terminated segmentation fault core dumped bus illegal instruction floating point trap memory
  broken pipe assertion assertionerror runtimeerror panic unknown unexpected internal package packages`,
);

const WORD = /[A-Za-z_]+|[\u00c0-\u1fff\u3040-\ud7ff]/g;
/** A number of three or more digits that may be a status or a port, and is no count, line or exit code. */
const IDENTIFYING_NUMBER =
  /(?<!exit code |exit status |[Tt]ests(?: run)?: |[Ll]ine:? |\.)\b\d{3,}\b(?! ?(?:ms|s|errors|files|tests|problems|passed)\b)/;
/** A summary such as "3 scenarios passed, 1 failed", which changes with every test that is added. */
const TALLY =
  /^(?=.*\d (?:\w+ )?(?:fail|error))\W*(?:\d+ [a-z]+(?: [a-z]+)?(?:, | \/ | \| | (?=:)|$)){2,}(?::? ?[\d.]+ ?\w+)?$/;
/** The forms in which a message holds a name or a code. */
const NAME = anyOf([
  // A quoted name, but not mere punctuation as in "expected ';'".
  /(?:["`‘]|(?<!\w)')[^\s"'`’\w]{0,3}\w/,
  // An error code such as TS2304, or javac's "symbol: " line.
  /\b[A-Z]+\d{3,}\b|\bsymbol: /,
  // A file before a colon: "config.h: No such file".
  /\w\.[a-z]+: /,
  // A last word after a colon: "undefined: total". Not "error: timeout", "a.c:3: oops" or a field such as "
  // Scope: top".
  /(?<!\b(?:[Ee]rror|ERROR|[Ff]atal|FATAL|[Ww]arning)|:\d{1,9}|\s[A-Z][a-z]{1,20}): [A-Za-z_$][\w$./-]*$/,
]);
const SAYS_MISSING =
  /\b(?:un(?:declared|defined|resolved|known|bound)|not (?:been )?(?:defined|declared|found)|(?:cannot|can't|could not) (?:find|resolve)|no such|implicit declaration)\b/i;
const QUOTED = /["`‘'<][^\s"'`’>]{1,200}["'`’>]/.source;
const UNKNOWN = "un(?:declared|defined|resolved|known|bound|recogni[sz]ed|supported|used)|duplicate";
const NOT_FOUND = "(?:cannot|can't|could not|unable to) (?:find|resolve|locate)|no such";
const IS_ABSENT =
  "not (?:been )?(?:defined|declared|found|recogni[sz]ed|bound|installed|exported|exist)|is missing";
/** A preposition introduces where the error is, and not the name at fault: "unknown option in 'a.conf'". */
const NOT_A_PREPOSITION = String.raw`(?!(?:in|at|on|of|for|from|near|while)\b)`;
/** Up to three words for the kind of thing, such as " command line option". */
const KIND = `(?: ${NOT_A_PREPOSITION}[a-z]+){0,3}`;
/** "unknown option '--frob'", "'total' is not defined" or "a.txt: No such file". */
const OFFENDING_NAME = anyOf(
  [
    new RegExp(
      String.raw`\b(?:${UNKNOWN}|${NOT_FOUND}|${IS_ABSENT})${KIND}(?::? ${QUOTED}|: (?![\d.]+(?:,|$))[\w$./-]+(?:,|$))`,
    ),
    new RegExp(String.raw`${QUOTED}(?: ?:)?${KIND} (?:${UNKNOWN}|${IS_ABSENT})\b`),
    /\S: No such file/,
  ],
  "i",
);
/** A quoted word that is not a file name. */
const QUOTED_NAME = /(?<!\w)["`‘'][\w$@-]+["'`’]/;
/**
 * A file that the message is about, as in "cannot open a.txt", and not a location, as in "error in a.txt".
 */
const OPERAND = /(?<!\b(?:in|at|of|from|file)) [\w./-]+\.[A-Za-z]{1,5}(?![\w/]|:\d|,? \(?line)/;
/** Something quoted, bracketed or spelled as a flag or a file, unless it is only the error's location. */
const SUBJECT = anyOf([
  /(?<!\b(?:in|at|of|from|file):? )(?:["`‘«]|(?<!\w)')[^\s"'`’]{1,200}["'`’»](?![,:]? (?:at )?line)/,
  /\s(?:\{\w+\}|<[A-Za-z]\w*>|\([A-Za-z_]\w+\)\.?$|--[a-z])/,
  /^\S+: \S*[A-Za-z]\.[A-Za-z]\w*: [A-Za-z]+ [a-z]/, // "gzip: a.gz: not in gzip format"
  /[a-z] [a-z]+: (?=\S{0,8}[A-Za-z])\S{1,200}(?:$|\t| (?:at|in|on) )/, // "no matches found: a*"
]);
/** A message that starts with a file and gives no line: "a.txt is out of date". */
const LISTS_FILE = /^[\w./-]+\.[A-Za-z]{1,5}:? [A-Za-z]{2}(?!.*\bline\b)/;
/** "line 3", "a.c:3" or "a.cs(3,7)". */
const GIVES_LINE = /\bline:? ?\d|\blines \d+-\d|:\d+:|\w\.[A-Za-z]{1,8}(?:"?:\d{1,3}\b| ?[([]\d+[,)\]])/i;
/** "a.c:3:7", "a.cs(3,7)" or "line 3, column 7". */
const GIVES_COLUMN =
  /\.[A-Za-z]\w{0,7}(?:[: ]\d+[:.,]|\(\d+, ?)\d|\bline \d+,? col(?:umn)? \d|(?:: | at )\d+: ?\d+(?:: |$)/i;
/** The words of a failed comparison. It quotes values, and the same values turn up in many tests. */
const COMPARES =
  /assert|(?<!un)expect|\bequal|\bactual\b|\bgot\b|\bshould\b|\bwant|mismatch|[^=!][=!]==?[^=>]/i;
/** Parsers and type checkers say "expected" too, but they do not compare a test's values. */
const PARSER_WORDS =
  /(?:syntax|pars(?:er?|ing)) ?error|\bline \d+,? col|\bunexpected\b|\btype mismatch|\bexpected type\b/i;
/** "2 errors" or "3 lint problems", with no colon after it. */
const COUNT_OF_ERRORS =
  /(?<![\w.:-])(?<!(?:line|col|column) )[1-9]\d* (?:[a-z]+ ){0,2}(?:errors?|problems?|failures?|issues?|violations?)\b(?!.*:)/i;
export const ABOUT_WARNINGS = /\bwarnings?\b/i;
/** A file, an address, a flag, or a name as programs spell them. */
const IDENTIFIER = /[A-Za-z][./_]\w|\w[./_][A-Za-z]|[a-z][A-Z]|\s--?[a-z]|\w:\d|[a-z]\d|: \S+: /;
/** A leading exception class or log level, with any program name before it: "zork: fatal: ". */
const LABEL = /^(?:[\w./-]+: )?\W*[\w.$:\\]*(?:error|exception|fatal|panic)\b\W*/i;
/** "could not …" or "failed" with no reason after a colon. "Could not find" is a reason in itself. */
const UNEXPLAINED =
  /\b(?:(?:could not|couldn't|cannot|can't|unable to|failed to) (?!find|resolve|locate|read prop)|failed\b|aborted\b)(?!.*(?:: |\bwith (?:status|code)))/i;
const ENDS_IN_EXIT_CODE = /\b(?:error|exit(?:ed)?|code|status):? \d{1,3}\W?$/i;
const TOPIC_WORD = /(?<![<a-z])[a-z]{5,}/g;
const STEM_CHARS = 5;
/** Word stems that are too common in build output to show that two lines share a topic. */
const COMMON_STEMS = wordSet("error faile failu fatal build runni start compi tests could files proce comma");

/** Whether the text says no more than the exit code does: "Build failed", "2 errors". */
export function saysNothing(text: string): boolean {
  return (
    TALLY.test(text) || (hasOnly(text, (word) => GENERIC_FAILURE_WORDS.has(word)) && !namesOffender(text))
  );
}

/** Whether the text gives at most a reason that any program could have: "Permission denied". */
export function saysLittle(text: string): boolean {
  return (
    hasOnly(text, (word) => GENERIC_FAILURE_WORDS.has(word) || GENERIC_REASON_WORDS.has(word)) &&
    !namesOffender(text)
  );
}

/** Whether a message holds a name or a code, unlike "expected expression" or "undefined variable". */
export function namesSomething(message: string): boolean {
  return NAME.test(message);
}

/**
 * Whether the error names something undefined or absent. Such an error has the same fix wherever the name is
 * used, so its source line and its stack are left out of the signature.
 */
export function namesWhatIsMissing(finding: Pick<ErrorFinding, "message" | "details">): boolean {
  const { message, details } = finding;
  const statement = message.endsWith("Error:") ? (details[0] ?? "") : message;
  return saysMissing(statement) && namesSomething(fullMessageOf(finding));
}

/** True for "unknown option 'frob'", and false for "unknown option in 'a.conf'", which does not say which. */
export function namesOffender(text: string): boolean {
  return OFFENDING_NAME.test(text);
}

/**
 * Whether the text mentions something of the user's, such as a name, a key or a file. A location is not
 * enough.
 */
export function namesAnySubject(text: string): boolean {
  return [SUBJECT, OPERAND, OFFENDING_NAME, QUOTED_NAME, LISTS_FILE].some((form) => form.test(text));
}

export function givesLine(message: string): boolean {
  return GIVES_LINE.test(message) || givesColumn(message);
}

export function givesColumn(message: string): boolean {
  return GIVES_COLUMN.test(message);
}

/** Whether the error is a failed comparison of values, such as "expected 2, got 3". */
export function holdsComparison(message: string, details: string[] = []): boolean {
  return COMPARES.test(fullMessageOf({ message, details })) && !PARSER_WORDS.test(message);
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

/** Whether the text is a count such as "Found 2 errors", and does not go on to list them after a colon. */
export function countsErrors(text: string): boolean {
  return COUNT_OF_ERRORS.test(text);
}

/** Whether a message has no name, path or identifier, so that it fits many failures: "Invalid settings". */
export function isVague(message: string): boolean {
  const words = normalise(message).replace(LABEL, "");
  return !NAME.test(words) && !IDENTIFIER.test(words);
}

/**
 * Whether a message says what failed but not why, which must be on another line: "Could not apply 0042.sql".
 */
export function lacksReason(message: string): boolean {
  return UNEXPLAINED.test(message);
}

/** Whether a message only passes on a failure that was reported earlier: "Task 'build' failed", "Error 1". */
export function relaysFailure(message: string): boolean {
  return lacksReason(message) || ENDS_IN_EXIT_CODE.test(message);
}

/** Whether two lines share the stem of an uncommon word, as "Migrating users" and "migration failed" do. */
export function shareTopic(one: string, other: string): boolean {
  const stems = new Set(stemsOf(one));
  return stemsOf(other).some((stem) => stems.has(stem) && !COMMON_STEMS.has(stem));
}

function stemsOf(text: string): string[] {
  return (normalise(text).toLowerCase().match(TOPIC_WORD) ?? []).map((word) => word.slice(0, STEM_CHARS));
}

/** Whether all words of the text are allowed, and it has no number that could identify something. */
function hasOnly(text: string, isAllowed: (word: string) => boolean): boolean {
  const words = text.match(WORD) ?? [];
  return words.every((word) => isAllowed(word.toLowerCase())) && !IDENTIFYING_NUMBER.test(text);
}
