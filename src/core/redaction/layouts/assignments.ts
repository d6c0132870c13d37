import { type Assignment, isReference } from "../code-references.ts";
import { isSecretValue } from "../is-secret.ts";
import type { Span } from "../masks.ts";
import { isSwitch, type Secrecy, secrecyOf } from "../names.ts";
import { readValue, spanOf, type Value, withNewValue } from "../read-value.ts";
import { looksMachineMade } from "../value-forms.ts";
import { readLineValue } from "./line-values.ts";

const NAME = String.raw`[\w.-]{2,80}`;
const SPACE = String.raw`[ \t]{0,40}`;
/** Comparisons (`==`) and scopes (`::`) tie nothing. */
const TIE = [
  "=>|[:?]=|=(?!=)",
  String.raw`: ?(?:&?str(?:ing)?|[A-Z][a-z][A-Za-z]{1,30})(?:\[\w{1,30}\]|\?| \| \w{1,20})? =(?![=>])`, // a declaration with a type
  String.raw`:\n(?=[ \t]{1,40}[^\s:]{1,200}$)`, // YAML with the value on the next line
  String.raw`:-(?<=\$\{\w{1,80}:-)`, // the default of a shell's variable
  ":(?![:?])|：",
  "%3[Dd]", // an equals sign inside an address
].join("|");
/** `name=`, `"name": ` or `['name'] => `. */
const KEY = String.raw`(${NAME})(?:\\{0,3}["'])?\]?(${SPACE}(?:${TIE})${SPACE})`;
const ELEMENT = String.raw`(?<=<)(${NAME})>(?=[^<\n]{1,400}</)`;
const FLAG = String.raw`(-${NAME})[ \t]+(?!-)`;
const NAME_AND_TIE = new RegExp(String.raw`(?<![\w.-])(?:${KEY}|${ELEMENT}|${FLAG})`, "gm");

const STARTS_AS_LINE_NUMBER = /^\d+(?::|$)/;

/** Values that their name gives away, in variables, flags, queries, JSON, YAML, XML and source code. */
export function findAssignedSecrets(text: string): Span[] {
  const spans: Span[] = [];
  for (const match of text.matchAll(NAME_AND_TIE)) {
    const [, key, keyTie, element, flag] = match;
    const name = key ?? element ?? flag ?? "";
    const secrecy = match.index >= (spans.at(-1)?.end ?? 0) && secrecyOf(name);
    if (!secrecy || (flag && isSwitch(flag))) continue;

    const tie = keyTie ?? (element ? "=" : " ");
    const first = readValue(text, match.index + match[0].length, /^(?:=|:-|%3D)$/i.test(tie));
    for (const value of withNewValue(text, first)) {
      const secret = secretOf(text, { name, nameAt: match.index, tie, value }, secrecy);
      if (secret) spans.push(spanOf(text, secret));
    }
  }
  return spans;
}

function secretOf(text: string, assignment: Assignment, secrecy: Secrecy): Value | undefined {
  const { name, nameAt, tie, value } = assignment;
  if (tie === ":" && value.setting !== "quoted" && STARTS_AS_LINE_NUMBER.test(value.text)) return undefined;
  const isFile = text.charAt(nameAt - 1) === "/" && tie.startsWith(":");
  if (isFile) return looksMachineMade(value.text) ? value : undefined;
  if (isReference(text, assignment)) return undefined;

  // `--password word` is a command, but `--token is required` is a sentence.
  const isPasswordFlag = tie === " " && secrecy === "password" && value.text.length > 5;
  const whole: Value =
    readLineValue(text, assignment, secrecy) ??
    (isPasswordFlag && value.setting === "within line" ? { ...value, setting: "ends line" } : value);
  return isSecretValue(whole, secrecy, name) ? whole : undefined;
}
