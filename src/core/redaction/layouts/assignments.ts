import { isCodeReference, type NamedValue } from "../code-references.ts";
import { isSecretValue } from "../is-secret.ts";
import type { MaskSpan } from "../masks.ts";
import { isSwitch, type SecretNameKind, secretKindOf } from "../names.ts";
import { readValue, spanOf, type TextValue, withNewValue } from "../read-value.ts";
import { looksGenerated } from "../value-forms.ts";
import { readLineValue } from "./line-values.ts";

const NAME = String.raw`[\w.-]{2,80}`;
const SPACE = String.raw`[ \t]{0,40}`;
/** What can stand between a name and its value. A comparison (`==`) and a scope (`::`) cannot. */
const SEPARATOR = [
  "=>|[:?]=|=(?!=)",
  // A declaration with a type: `password: str = `.
  String.raw`: ?(?:&?str(?:ing)?|[A-Z][a-z][A-Za-z]{1,30})(?:\[\w{1,30}\]|\?| \| \w{1,20})? =(?![=>])`,
  // YAML with the value on the next line.
  String.raw`:\n(?=[ \t]{1,40}[^\s:]{1,200}$)`,
  // The default of a shell variable: `${PASSWORD:-value}`.
  String.raw`:-(?<=\$\{\w{1,80}:-)`,
  ":(?![:?])|：",
  // A URL-encoded equals sign.
  "%3[Dd]",
].join("|");
/** `name=`, `"name": ` or `['name'] => `. */
const KEY = String.raw`(${NAME})(?:\\{0,3}["'])?\]?(${SPACE}(?:${SEPARATOR})${SPACE})`;
/** `<name>`, if text and a closing tag follow. */
const ELEMENT = String.raw`(?<=<)(${NAME})>(?=[^<\n]{1,400}</)`;
/** `--name `, unless another flag follows. */
const FLAG = String.raw`(-${NAME})[ \t]+(?!-)`;
const NAME_AND_SEPARATOR = new RegExp(String.raw`(?<![\w.-])(?:${KEY}|${ELEMENT}|${FLAG})`, "gm");

/** In `token:12:` the number is a line of a file named `token`. */
const STARTS_AS_LINE_NUMBER = /^\d+(?::|$)/;

/**
 * Finds values assigned to a secret's name, in variables, flags, URL queries, JSON, YAML, XML and source
 * code.
 */
export function findAssignedSecrets(text: string): MaskSpan[] {
  const spans: MaskSpan[] = [];
  for (const match of text.matchAll(NAME_AND_SEPARATOR)) {
    const [, key, keySeparator, element, flag] = match;
    const name = key ?? element ?? flag ?? "";
    const nameKind = match.index >= (spans.at(-1)?.end ?? 0) && secretKindOf(name);
    if (!nameKind || (flag && isSwitch(flag))) continue;

    const separator = keySeparator ?? (element ? "=" : " ");
    const first = readValue(text, match.index + match[0].length, /^(?:=|:-|%3D)$/i.test(separator));
    for (const value of withNewValue(text, first)) {
      const secret = secretOf(text, { name, nameAt: match.index, separator, value }, nameKind);
      if (secret) spans.push(spanOf(text, secret));
    }
  }
  return spans;
}

function secretOf(text: string, assignment: NamedValue, nameKind: SecretNameKind): TextValue | undefined {
  const { name, nameAt, separator, value } = assignment;
  if (separator === ":" && value.form !== "quoted" && STARTS_AS_LINE_NUMBER.test(value.text))
    return undefined;
  // In `/run/secret: not found` the name ends a path, and what follows is usually a message.
  const isFile = text.charAt(nameAt - 1) === "/" && separator.startsWith(":");
  if (isFile) return looksGenerated(value.text) ? value : undefined;
  if (isCodeReference(text, assignment)) return undefined;

  // In `--password word …` a plain word is the password. In `--token is required` it begins a sentence.
  const isPasswordFlag = separator === " " && nameKind === "password" && value.text.length > 5;
  const whole: TextValue =
    readLineValue(text, assignment, nameKind) ??
    (isPasswordFlag && value.form === "within line" ? { ...value, form: "ends line" } : value);
  return isSecretValue(whole, nameKind, name) ? whole : undefined;
}
