// Recognises source code that only says where a secret comes from, such as `password=user.password`. It stays
// readable. A value that could as well be a weak password is hidden.

import { isVariableName, secretKindOf, toSnakeCase } from "./names.ts";
import { lineAfter, lineBefore, type TextValue } from "./read-value.ts";
import { isWords, looksGenerated } from "./value-forms.ts";

/** A value with the name that it is assigned to. */
export interface NamedValue {
  name: string;
  /** The offset of the name in the text. */
  nameAt: number;
  /** What stands between the name and the value, spaces included, such as `=` or `: `. */
  separator: string;
  value: TextValue;
}

/** The start of a call, an index or a generic type. The groups are the callee, the bracket and the rest. */
const CALL = /^[&*!$]?((?:[A-Za-z_]\w*(?:\??\.|::|->))*(?:[A-Za-z_]\w*!?)?)([([<])(.*)/;
/** What can follow the opening bracket in source code: a name, a digit or another bracket. */
const ARGUMENTS = /^(?:$|\d(?:$|\])|[)\]{:]|[&*$]?[A-Za-z_]+\d?(?:$|[.,:=()[\]<>]))/;
/** `Pa(ss)word` is not source code. */
const CLOSED_INSIDE_A_WORD = /[)\]>]\w/;
const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "<": ">" };
/** A function name of several words, or one that reads the environment. A password seldom begins so. */
const KNOWN_CALLEE =
  /^(?=.*[a-z]{3}).*(?:[._]|::|->)|[a-z]{3}[A-Z][a-z]{2}|[A-Z]{3}[a-z]{4}|^(?:getenv|env|_?ENV|_SERVER)$/;

/** `user.password`, `Config::TOKEN` or `this->key`. */
const PROPERTY = /^[&*]?\.?[A-Za-z_]\w*(?:(?:[?!]?\.|::|->)[A-Za-z_]\w*)+!?$/;
/** Objects from which code commonly reads a secret: `process.`, `settings.`, `self.`. */
const USUAL_RECEIVER =
  /^[&*]?(?:self|this|cls|process|import|os|env|ENV|[cC]onfig|conf|cfg|[sS]ettings|ctx|req|request|args|argv|opts|options|params|props|var|local|data|module|each|secrets|inputs|steps|github|random_\w+|aws_\w+|\.Values)(?:[?!]?\.|->)/;
const LAST_PROPERTY = /\w+(?=!?$)/;

const IDENTIFIER = /^[&*]?[A-Za-z_]+$/;
const TYPE = /^(?:&str|[A-Z][A-Za-z]*(?:Str|String|Bytes|Type|Provider|Ref))$/;
/** The first words of weak passwords that look like identifiers, such as `my_secret` and `superSecret`. */
const WEAK_PASSWORD_START =
  /^(?:my|super|top|very|so|not|secret_pass\w*|strong|secure|some|test|dev|dummy|fake|change)(?:_|$)/;
/** `key`, `pwd` and `passwd` are variables, while a longer word such as `adminpassword` is a password. */
const SHORT_NAME_CHARS_MAX = 6;
/** Kinds of secret that a service generates, and that therefore never look like an identifier. */
const ISSUED = /(?:token|key|credentials?|creds|auth)$/;
const DECLARES = /\b(?:const|let|var|val|final|String|string) (?:mut )?$/;
const OBJECT_FIELD = /^(?:self|this)\./;
const OPENS_ARGUMENT = /(?:[({,] ?|^[ \t]+)$/;
const CLOSES_ARGUMENT = /^(?:[,)]| ?\})/;

/** Whether the value is a call, a property or an identifier in source code. */
export function isCodeReference(text: string, assignment: NamedValue): boolean {
  const { value } = assignment;
  // A quoted value is a literal, except for a command in backticks, which the shell runs.
  if (value.form === "quoted")
    return assignment.separator === "=" && text[value.start - 1] === "`" && value.text.includes(" ");
  return isCall(text, assignment) || isProperty(assignment) || isIdentifier(text, assignment);
}

/** Whether this is `NAME=value` or `--name=value`, which is seldom source code. */
function isVariableOrFlag({ name, value }: NamedValue): boolean {
  return value.form === "attached" && (isVariableName(name) || name.startsWith("-"));
}

function isCall(text: string, assignment: NamedValue): boolean {
  const { value } = assignment;
  const [, callee = "", opener = "", inside = ""] = CALL.exec(value.text) ?? [];
  if (!opener || CLOSED_INSIDE_A_WORD.test(inside)) return false;
  if (callee.split(/\W+/).some((word) => isRandom(word) && !isWords(word))) return false;
  const line = lineAfter(text, value.start).trimEnd();
  const goesOn = /[([{,]$/.test(line) || (inside === "" && /^["'`]/.test(text.charAt(value.end)));
  if (!goesOn && !line.includes(CLOSERS[opener] ?? "")) return false;
  if (KNOWN_CALLEE.test(callee)) return true;
  const isName = callee === "" || isWords(callee);
  return isName && (inside === "" || (ARGUMENTS.test(inside) && !isVariableOrFlag(assignment)));
}

function isProperty(assignment: NamedValue): boolean {
  const { text } = assignment.value;
  if (!PROPERTY.test(text) || text.split(/\W+/).some(isRandom)) return false;
  if (USUAL_RECEIVER.test(text)) return true;
  // In `token = reply.data.value` the spaces suggest code. A password is excepted, since it may be several
  // words with dots between them.
  if (
    assignment.separator.endsWith("= ") &&
    secretKindOf(assignment.name) !== "password" &&
    text.split(".").every(isWords)
  )
    return true;
  const isOfASecret = secretKindOf(LAST_PROPERTY.exec(text)?.[0] ?? "") !== undefined;
  return isOfASecret && !isVariableOrFlag(assignment) && !WEAK_PASSWORD_START.test(toSnakeCase(text));
}

function isIdentifier(text: string, assignment: NamedValue): boolean {
  const { name, nameAt, separator, value } = assignment;
  if (!IDENTIFIER.test(value.text) || value.text.split("_").some(isRandom)) return false;
  const before = lineBefore(text, nameAt);
  if (DECLARES.test(before) || OBJECT_FIELD.test(name)) return true;
  if (separator.startsWith(":") && TYPE.test(value.text)) return true;

  const identifier = value.text.replace(/^[&*]/, "");
  const words = toSnakeCase(identifier);
  if (!secretKindOf(identifier) || WEAK_PASSWORD_START.test(words)) return false;
  if (isVariableName(identifier) && words.includes("_")) return true;
  if (isVariableOrFlag(assignment)) return false;
  const isInCode =
    / :?= /.test(separator) ||
    (OPENS_ARGUMENT.test(before) && CLOSES_ARGUMENT.test(lineAfter(text, value.end)));
  if (isVariableName(name) && !isInCode) return false;
  if (words === toSnakeCase(name)) return true;
  if (!words.includes("_") && words.length > SHORT_NAME_CHARS_MAX) return false;
  // A person may choose `db_password` as a password, but no service issues `auth_token` as a token.
  return isInCode || (ISSUED.test(words) && secretKindOf(name) !== "password");
}

function isRandom(word: string): boolean {
  return !word.includes("_") && looksGenerated(word);
}
