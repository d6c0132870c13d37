import { SECRET_CHARS_MIN } from "../limits.ts";
import { SECRET_MASK, type Span } from "../masks.ts";
import { type Secrecy, secrecyOf } from "../names.ts";
import { isPlaceholder } from "../placeholders.ts";
import { matchAt } from "../read-value.ts";
import { isPath, isSpelledName, isUnlikeAName, isWords, looksMachineMade } from "../value-forms.ts";

/** A word that holds the stem of a secret's name. `secrecyOf` then judges all of it. */
const NAME = /(?<![\w.-])[\w.-]{0,60}?(?:pass|secret|token|key|cred|psk|auth|bearer)[\w.-]{0,30}/gi;
const PLURAL = /(?<=token|key|secret|password)s$/i;
/** What is given to these is the name of a secret, and not its value. */
const LOOKS_UP = /(?:^|\.)(?:get|read|load|fetch|find|require|delete|has)/;

/** Whatever a language, a table or an encoding puts between a name and its value. */
const GLUE = new RegExp(
  `(?:${[
    String.raw`[ \t:=,|│>([\]{"'\x60\\]|(?<=["'](?:x-[\w-]{1,40}|api-key)["'],)\n`,
    String.raw`->|(?<=:)-|<!\[CDATA\[|&quot;|%(?:22|27|3A|3D|20)|(?<=\\)u00(?:22|27|3d)`,
    String.raw`\b(?:value|Some|Optional|is|set|to|name="\w{1,20})\b|\bb(?=["'])`,
  ].join("|")}){1,60}`,
  "iy",
);
const VALUE = /(?:(?!%22|%27|&quot;|[&;]\w{1,40}=|\\)[^\s"'`,|<>()[\]{}]){1,400}/y;
const ENDS_IN_QUOTE = /(?:["']|&quot;|%22)$/;
const OPENS_VALUE = /[([{,]|value/;
const NEXT_FIELD = /^[A-Za-z_-]+=[^=]|^--[a-z-]+$/;
const FILE = /\.[a-z]{1,5}(?::\d|\W?$)/;

/** Values that follow a secret's name without an assignment: in calls, wrappers, pairs, tables and prose. */
export function findNearbySecrets(text: string): Span[] {
  const spans: Span[] = [];
  for (const { 0: name, index } of text.matchAll(NAME)) {
    const secrecy = secrecyOf(name.replace(PLURAL, ""));
    if (!secrecy || LOOKS_UP.test(name) || text.startsWith(SECRET_MASK, index - 1)) continue;
    const glue = matchAt(GLUE, text, index + name.length)?.[0] ?? "";
    // A plain assignment has a rule of its own.
    if (glue === "" || glue === "=") continue;
    const start = index + name.length + glue.length;
    const value = matchAt(VALUE, text, start)?.[0] ?? "";
    if (isSecret(value, secrecy, glue)) spans.push({ start, end: start + value.length, mask: SECRET_MASK });
  }
  return spans;
}

/** The looser the tie to its name, the more a value must look like a secret by itself. */
function isSecret(value: string, secrecy: Secrecy, glue: string): boolean {
  if (value.length < SECRET_CHARS_MIN || isPlaceholder(value) || isPath(value) || FILE.test(value))
    return false;
  if (glue.includes(",") && NEXT_FIELD.test(value)) return false;
  if (looksMachineMade(value)) return true;
  if (secrecy === "ambiguous" || isSpelledName(value)) return false;
  const isArgument = ENDS_IN_QUOTE.test(glue) && OPENS_VALUE.test(glue);
  if (isArgument) return !isWords(value);
  return secrecy === "password" && isUnlikeAName(value) && !value.includes(".");
}
