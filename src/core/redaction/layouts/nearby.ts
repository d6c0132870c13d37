import { SECRET_CHARS_MIN } from "../limits.ts";
import { type MaskSpan, SECRET_MASK } from "../masks.ts";
import { type SecretNameKind, secretKindOf } from "../names.ts";
import { isPlaceholder } from "../placeholders.ts";
import { matchAt } from "../read-value.ts";
import { isPath, isResourceName, isWords, looksGenerated, mixesLettersAndDigits } from "../value-forms.ts";

/** A word that contains the stem of a secret's name. `secretKindOf` then judges the whole word. */
const NAME = /(?<![\w.-])[\w.-]{0,60}?(?:pass|secret|token|key|cred|psk|auth|bearer)[\w.-]{0,30}/gi;
const PLURAL = /(?<=token|key|secret|password)s$/i;
/** A function such as `getSecret`. Its argument is the name of a secret, and not its value. */
const LOOKS_UP = /(?:^|\.)(?:get|read|load|fetch|find|require|delete|has)/;

/**
 * What a language, a table or an encoding may put between a name and its value: `Token(value='`, `%22%3A%22`.
 */
const FILLER = new RegExp(
  `(?:${[
    /[ \t:=,|│>([\]{"'`\\]|(?<=["'](?:x-[\w-]{1,40}|api-key)["'],)\n/.source,
    String.raw`->|(?<=:)-|<!\[CDATA\[|&quot;|%(?:22|27|3A|3D|20)|(?<=\\)u00(?:22|27|3d)`,
    String.raw`\b(?:value|Some|Optional|is|set|to|name="\w{1,20})\b|\bb(?=["'])`,
  ].join("|")}){1,60}`,
  "iy",
);
const VALUE = /(?:(?!%22|%27|&quot;|[&;]\w{1,40}=|\\)[^\s"'`,|<>()[\]{}]){1,400}/y;
const ENDS_IN_QUOTE = /(?:["']|&quot;|%22)$/;
const OPENS_VALUE = /[([{,]|value/;
/** After a comma, `name=…` or a flag is the next field, and not this name's value. */
const NEXT_FIELD = /^[A-Za-z_-]+=[^=]|^--[a-z-]+$/;
const FILE = /\.[a-z]{1,5}(?::\d|\W?$)/;

/**
 * Finds values that follow a secret's name without an assignment: in calls, wrappers, pairs, tables and
 * prose.
 */
export function findNearbySecrets(text: string): MaskSpan[] {
  const spans: MaskSpan[] = [];
  for (const { 0: name, index } of text.matchAll(NAME)) {
    const nameKind = secretKindOf(name.replace(PLURAL, ""));
    if (!nameKind || LOOKS_UP.test(name) || text.startsWith(SECRET_MASK, index - 1)) continue;
    const filler = matchAt(FILLER, text, index + name.length)?.[0] ?? "";
    // assignments.ts handles a plain `name=value`.
    if (filler === "" || filler === "=") continue;
    const start = index + name.length + filler.length;
    const value = matchAt(VALUE, text, start)?.[0] ?? "";
    if (isSecret(value, nameKind, filler))
      spans.push({ start, end: start + value.length, mask: SECRET_MASK });
  }
  return spans;
}

/** The looser a value's connection to the name, the more it must look like a secret by itself. */
function isSecret(value: string, nameKind: SecretNameKind, filler: string): boolean {
  if (value.length < SECRET_CHARS_MIN || isPlaceholder(value) || isPath(value) || FILE.test(value))
    return false;
  if (filler.includes(",") && NEXT_FIELD.test(value)) return false;
  if (looksGenerated(value)) return true;
  if (nameKind === "ambiguous" || isResourceName(value)) return false;
  const isArgument = ENDS_IN_QUOTE.test(filler) && OPENS_VALUE.test(filler);
  if (isArgument) return !isWords(value);
  return nameKind === "password" && mixesLettersAndDigits(value) && !value.includes(".");
}
