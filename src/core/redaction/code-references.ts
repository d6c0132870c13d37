// Source code that only says where a secret comes from. Where it could as well be a weak password, it is taken for one.
import { isVariableName, secrecyOf, wordsOf } from "./names.ts";
import { lineAfter, lineBefore, type Value } from "./read-value.ts";
import { isWords, looksMachineMade } from "./value-forms.ts";

/** A value with the name that it is given to. */
export interface Assignment {
  name: string;
  nameAt: number;
  /** What stands between the two, with its spaces. */
  tie: string;
  value: Value;
}

/** A call, a parameter list, an index or a generic type, as far as its first space or quote. */
const CALL = /^[&*!$]?((?:[A-Za-z_]\w*(?:\??\.|::|->))*(?:[A-Za-z_]\w*!?)?)([([<])(.*)/;
const ARGUMENTS = /^(?:$|\d(?:$|\])|[)\]{:]|[&*$]?[A-Za-z_]+\d?(?:$|[.,:=()[\]<>]))/;
const CLOSED_INSIDE_A_WORD = /[)\]>]\w/;
const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "<": ">" };
/** A function's name of several words, or one that reads the environment. A password seldom begins so. */
const KNOWN_CALLEE =
  /^(?=.*[a-z]{3}).*(?:[._]|::|->)|[a-z]{3}[A-Z][a-z]{2}|[A-Z]{3}[a-z]{4}|^(?:getenv|env|_?ENV|_SERVER)$/;

const PROPERTY = /^[&*]?\.?[A-Za-z_]\w*(?:(?:[?!]?\.|::|->)[A-Za-z_]\w*)+!?$/;
const USUAL_RECEIVER =
  /^[&*]?(?:self|this|cls|process|import|os|env|ENV|[cC]onfig|conf|cfg|[sS]ettings|ctx|req|request|args|argv|opts|options|params|props|var|local|data|module|each|secrets|inputs|steps|github|random_\w+|aws_\w+|\.Values)(?:[?!]?\.|->)/;
const LAST_PROPERTY = /\w+(?=!?$)/;

const IDENTIFIER = /^[&*]?[A-Za-z_]+$/;
const TYPE = /^(?:&str|[A-Z][A-Za-z]*(?:Str|String|Bytes|Type|Provider|Ref))$/;
/** The first words of made-up passwords, such as `my_secret` and `superSecret`. */
const MADE_UP =
  /^(?:my|super|top|very|so|not|secret_pass\w*|strong|secure|some|test|dev|dummy|fake|change)(?:_|$)/;
/** `key`, `pwd` and `passwd` are variables, while a longer word such as `adminpassword` is a password. */
const SHORT_NAME_CHARS_MAX = 6;
const ISSUED = /(?:token|key|credentials?|creds|auth)$/;
const DECLARES = /\b(?:const|let|var|val|final|String|string) (?:mut )?$/;
const OF_AN_OBJECT = /^(?:self|this)\./;
const OPENS_ARGUMENT = /(?:[({,] ?|^[ \t]+)$/;
const CLOSES_ARGUMENT = /^(?:[,)]| ?\})/;

export function isReference(text: string, assignment: Assignment): boolean {
  const { value } = assignment;
  // A shell runs what stands between backticks.
  if (value.setting === "quoted")
    return assignment.tie === "=" && text[value.start - 1] === "`" && value.text.includes(" ");
  return isCall(text, assignment) || isProperty(assignment) || isIdentifier(text, assignment);
}

/** `NAME=value`, as an environment or a flag has it, is seldom source code. */
function isSetting({ name, value }: Assignment): boolean {
  return value.setting === "attached" && (isVariableName(name) || name.startsWith("-"));
}

function isCall(text: string, assignment: Assignment): boolean {
  const { value } = assignment;
  const [, callee = "", opener = "", inside = ""] = CALL.exec(value.text) ?? [];
  if (!opener || CLOSED_INSIDE_A_WORD.test(inside)) return false;
  if (callee.split(/\W+/).some((word) => isRandom(word) && !isWords(word))) return false;
  const line = lineAfter(text, value.start).trimEnd();
  const goesOn = /[([{,]$/.test(line) || (inside === "" && /^["'`]/.test(text.charAt(value.end)));
  if (!goesOn && !line.includes(CLOSERS[opener] ?? "")) return false;
  if (KNOWN_CALLEE.test(callee)) return true;
  const isName = callee === "" || isWords(callee);
  return isName && (inside === "" || (ARGUMENTS.test(inside) && !isSetting(assignment)));
}

function isProperty(assignment: Assignment): boolean {
  const { text } = assignment.value;
  if (!PROPERTY.test(text) || text.split(/\W+/).some(isRandom)) return false;
  if (USUAL_RECEIVER.test(text)) return true;
  // A password may be several words with dots between them.
  if (
    assignment.tie.endsWith("= ") &&
    secrecyOf(assignment.name) !== "password" &&
    text.split(".").every(isWords)
  )
    return true;
  const isOfASecret = secrecyOf(LAST_PROPERTY.exec(text)?.[0] ?? "") !== undefined;
  return isOfASecret && !isSetting(assignment) && !MADE_UP.test(wordsOf(text));
}

function isIdentifier(text: string, assignment: Assignment): boolean {
  const { name, nameAt, tie, value } = assignment;
  if (!IDENTIFIER.test(value.text) || value.text.split("_").some(isRandom)) return false;
  const before = lineBefore(text, nameAt);
  if (DECLARES.test(before) || OF_AN_OBJECT.test(name)) return true;
  if (tie.startsWith(":") && TYPE.test(value.text)) return true;

  const identifier = value.text.replace(/^[&*]/, "");
  const words = wordsOf(identifier);
  if (!secrecyOf(identifier) || MADE_UP.test(words)) return false;
  if (isVariableName(identifier) && words.includes("_")) return true;
  if (isSetting(assignment)) return false;
  const isInCode =
    / :?= /.test(tie) || (OPENS_ARGUMENT.test(before) && CLOSES_ARGUMENT.test(lineAfter(text, value.end)));
  if (isVariableName(name) && !isInCode) return false;
  if (words === wordsOf(name)) return true;
  if (!words.includes("_") && words.length > SHORT_NAME_CHARS_MAX) return false;
  // People choose `db_password` or `shop_secret`, but nobody is issued `auth_token` for a token.
  return isInCode || (ISSUED.test(words) && secrecyOf(name) !== "password");
}

function isRandom(word: string): boolean {
  return !word.includes("_") && looksMachineMade(word);
}
