// Computes the cause keys of a failure. A fingerprint covers the whole output, and changes with any other
// error in it. A cause key covers one error, so that its fix is also found from another test, entry point or
// command.

import { derivedId } from "../../core/hash.ts";
import { clip } from "../../core/text/text.ts";
import { isNamed } from "../classification/refusals.ts";
import type { ShellStep } from "../classification/shell.ts";
import type { Extraction } from "../extraction/extract.ts";
import { distinctErrors, signatureTextOf, signatureTextOfContext } from "../identity/signature.ts";
import {
  CAUSE_TEXT_CHARS_MAX,
  CAUSES_MAX,
  DIGEST_HEX_DIGITS,
  EXAMINED_ERRORS_MAX,
  TEMPLATE_WORDS_MIN,
} from "../limits.ts";
import { causesFirst, type ErrorFinding, fullMessageOf } from "../lines/finding.ts";
import { holdsComparison, isVague, saysLittle } from "../lines/message-wording.ts";
import type { OutputLines } from "../lines/output-lines.ts";
import { normalise } from "../normalisation/normalise.ts";
import { needsLocation } from "../readers/frames.ts";
import type { Cause } from "../types.ts";
import { innermostFrame, messageOf, reasonsOf } from "./message-and-frame.ts";
import { missingIn } from "./missing.ts";
import { countWords, templateForAnyOperand, templateOf } from "./template.ts";

/**
 * The class and labels before a message, such as `TypeError: `. Runners differ in which of them they print.
 */
const LABELS = /^(?:(?:[\w.$]*(?:Error|Exception)|error|fatal|panic)(?: \[\w+\])?: )+/i;
/** Bugs in the code. They read the same in any program but share no fix, so they get no broad key. */
const PROGRAMMING_ERROR =
  /^(?:Type|Reference|Name|Attribute|Key|Value|Syntax|Import|Assertion|Index)Error\b|is not (?:a function|defined)/;
const TIMED_OUT = /\btimed? ?out\b|deadline exceeded/i;

/** The distinct causes, with one of each kind first. Empty if the output names no cause. */
export function causesOf(
  output: OutputLines,
  extraction: Extraction,
  command: ShellStep | undefined,
): Cause[] {
  const findings = [...distinctErrors(causesFirst(extraction.findings)).values()].slice(
    0,
    EXAMINED_ERRORS_MAX,
  );
  const context = { output, command, first: findings[0], sharedKey: sharedKeyOf(findings, extraction) };
  const causes = new Map<string, Cause>();
  for (const finding of findings) {
    const cause = causeOf(finding, context);
    const identity = `${cause?.key} ${cause?.broadKey}`;
    if (cause && !causes.has(identity)) causes.set(identity, cause);
  }
  return withEveryKindFirst([...causes.values()]).slice(0, CAUSES_MAX);
}

interface CauseContext {
  output: OutputLines;
  command: ShellStep | undefined;
  first: ErrorFinding | undefined;
  /** The one key of all errors, if the cause cannot be told from its headings and consequences. */
  sharedKey: string | undefined;
}

function causeOf(finding: ErrorFinding, context: CauseContext): Cause | undefined {
  const { category, rule, subject } = finding;
  if (category === "crash" || category === "exit") return undefined;
  const stated = messageOf(context.output, finding);
  // A test runner may first say that it could not import a test, and name the missing module only below.
  const reason =
    category === "test" && /import|load/i.test(stated)
      ? finding.details.map(normalise).find(missingIn)
      : undefined;
  const message = reason ?? stated;
  const operandTemplate = templateForAnyOperand(message, context.command?.args ?? []);
  const common = {
    text: clip(saysLittle(message) ? normalise(fullMessageOf(finding)) : message, CAUSE_TEXT_CHARS_MAX),
    ...(category === "test" && subject && { test: clip(normalise(subject), CAUSE_TEXT_CHARS_MAX) }),
    ...(category === "general" && operandTemplate && { anyNameKey: keyOf("operand", operandTemplate) }),
  };

  const missing = rule ? undefined : missingIn(message);
  if (missing) {
    const { what, name, language = "" } = missing;
    const anyName = what !== "variable" && { anyNameKey: keyOf("missing", what, language) };
    return { ...common, ...anyName, key: keyOf("missing", what, language, name), missing: { what, name } };
  }
  const keys = keysOfError(finding, message, context);
  return keys && { ...common, ...keys, key: context.sharedKey ?? keys.key, rule };
}

type Keys = Pick<Cause, "key" | "broadKey">;

function keysOfError(finding: ErrorFinding, message: string, context: CauseContext): Keys | undefined {
  const { category, rule } = finding;
  if (category === "test" || category === "exception") return keysOfThrown(finding, message, context);
  const key = keyOf("error", signatureTextOf(finding));
  if (category !== "general") return { key, broadKey: rule && keyOf("rule", rule) };
  const words = normalise(fullMessageOf(finding));
  if (saysLittle(words) || isBareTimeout(words)) return undefined;
  // A later line that suggests a flag, as in "use --force", ends many different errors, so it gets no broad
  // key.
  const flags = message.match(/(?<!\S)--[a-z][\w-]+/g) ?? [];
  const isAdvice =
    finding !== context.first &&
    flags.some((flag) => !context.command?.args.some((arg) => isNamed(arg, flag)));
  return { key, broadKey: isAdvice ? undefined : broadKeyOf(message, context.command) };
}

/** The keys of an exception or of a failing test. */
function keysOfThrown(finding: ErrorFinding, message: string, context: CauseContext): Keys | undefined {
  const frame = innermostFrame(context.output, finding);
  const isTest = finding.category === "test";
  const details = finding.details.map(normalise);
  const words = [message, ...details].join(" ");
  // Many tests compare the same values, so the key of a failed comparison includes its test.
  if (holdsComparison(message, details.slice(0, 1))) return { key: keyOf("error", signatureTextOf(finding)) };
  if (isBareTimeout(message) || (saysLittle(words) && !frame)) return undefined;

  const bareMessage = message.replace(LABELS, "");
  const isBug = needsLocation(message) || PROGRAMMING_ERROR.test(message);
  const broadKey = isBug ? undefined : broadKeyOf(message, context.command);
  // A short vague message with no function to place it is told apart only by the test that it failed.
  if (!frame?.routine && isVague(message) && countWords(bareMessage) < TEMPLATE_WORDS_MIN)
    return { key: keyOf("error", signatureTextOf(finding)), broadKey };
  const location = [
    frame?.file ?? "",
    needsLocation(message) || isVague(message) ? (frame?.routine ?? "") : "",
  ];
  // A test's details are its own source, which must not count, unless the message ends in a colon and they
  // give the reason.
  const reason = isTest && !message.endsWith(":") ? [] : reasonsOf(context.output, finding);
  return { key: keyOf("error", bareMessage || message, ...location, ...reason), broadKey };
}

/**
 * The key of the message's template. A short template fits many programs, so its key includes the command.
 */
function broadKeyOf(message: string, command: ShellStep | undefined): string | undefined {
  const template = templateOf(message.replace(LABELS, ""), command?.args ?? []);
  if (saysLittle(template)) return undefined;
  if (countWords(template) >= TEMPLATE_WORDS_MIN) return keyOf("shape", template);
  return command && keyOf("shape", template, command.program, command.args[0] ?? "");
}

/**
 * Failing tests and diagnostics are independent, and get a key each. In a chain of exceptions or an unknown
 * format, any line may be the cause, so all errors and context lines get one key together.
 */
function sharedKeyOf(findings: ErrorFinding[], { contextLines }: Extraction): string | undefined {
  const isOfUnknownFormat = contextLines || findings.some(({ category }) => category === "general");
  const isChain = findings.filter(({ category }) => category === "exception").length > 1;
  if (!isOfUnknownFormat && !isChain) return undefined;
  return keyOf(
    "error",
    ...findings.map(signatureTextOf).sort(),
    contextLines ? signatureTextOfContext(contextLines) : "",
  );
}

function isBareTimeout(message: string): boolean {
  return TIMED_OUT.test(message) && isVague(message);
}

/**
 * Puts one cause of each kind first, so that forty findings of one lint rule cannot push out another rule.
 */
function withEveryKindFirst(causes: Cause[]): Cause[] {
  const isFirst = (cause: Cause): boolean =>
    causes.find(({ broadKey, key }) => (broadKey ?? key) === (cause.broadKey ?? cause.key)) === cause;
  return [...causes.filter(isFirst), ...causes.filter((cause) => !isFirst(cause))];
}

function keyOf(...parts: string[]): string {
  return derivedId(DIGEST_HEX_DIGITS, "cause", ...parts);
}
