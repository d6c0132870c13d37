// The keys by which one cause is known again from another test, entry point or command. A fingerprint stands
// for a whole output, and changes with every other line in it.

import { derivedId } from "../../core/hash.ts";
import { clip } from "../../core/text/text.ts";
import { isNamed } from "../classification/refusals.ts";
import type { Step } from "../classification/shell.ts";
import type { Extraction } from "../extraction/extract.ts";
import { distinctErrors, textOf, textOfRemainder } from "../identity/signature.ts";
import {
  CAUSE_TEXT_CHARS_MAX,
  CAUSES_MAX,
  DIGEST_HEX_DIGITS,
  EXAMINED_ERRORS_MAX,
  SHAPE_WORDS_MIN,
} from "../limits.ts";
import type { Finding } from "../lines/finding.ts";
import { causesFirst, wordsOf } from "../lines/finding.ts";
import { holdsComparison, isVague, saysLittle } from "../lines/message-wording.ts";
import type { OutputLines } from "../lines/output-lines.ts";
import { normalise } from "../normalisation/normalise.ts";
import { isPlaceless } from "../readers/frames.ts";
import type { Cause } from "../types.ts";
import { innermostFrame, messageOf, reasonsOf } from "./message-and-frame.ts";
import { missingIn } from "./missing.ts";
import { countWords, shapeForAnyOperand, shapeOf } from "./template.ts";

/** The type and the labels before a message. Runners differ in which of them they print. */
const LABELS = /^(?:(?:[\w.$]*(?:Error|Exception)|error|fatal|panic)(?: \[\w+\])?: )+/i;
/** Slips in the code. Their words are the same in any program, so no one remedy fits them all. */
const PROGRAMMING_ERROR =
  /^(?:Type|Reference|Name|Attribute|Key|Value|Syntax|Import|Assertion|Index)Error\b|is not (?:a function|defined)/;
const TIMED_OUT = /\btimed? ?out\b|deadline exceeded/i;

/** In the order of the output, each once. Empty where the output names no cause. */
export function causesOf(output: OutputLines, extraction: Extraction, command: Step | undefined): Cause[] {
  const findings = [...distinctErrors(causesFirst(extraction.findings)).values()].slice(
    0,
    EXAMINED_ERRORS_MAX,
  );
  const context = { page: output, command, first: findings[0], sharedKey: sharedKeyOf(findings, extraction) };
  const causes = new Map<string, Cause>();
  for (const finding of findings) {
    const cause = causeOf(finding, context);
    const identity = `${cause?.key} ${cause?.broadKey}`;
    if (cause && !causes.has(identity)) causes.set(identity, cause);
  }
  return withEveryKindFirst([...causes.values()]).slice(0, CAUSES_MAX);
}

interface Context {
  page: OutputLines;
  command: Step | undefined;
  first: Finding | undefined;
  /** Set where the errors cannot be told from their headings and consequences. */
  sharedKey: string | undefined;
}

function causeOf(finding: Finding, context: Context): Cause | undefined {
  const { category, rule, subject } = finding;
  if (category === "crash" || category === "exit") return undefined;
  const stated = messageOf(context.page, finding);
  // A runner may first say that it could not load a test, and only then why.
  const reason =
    category === "test" && /import|load/i.test(stated)
      ? finding.details.map(normalise).find(missingIn)
      : undefined;
  const message = reason ?? stated;
  const operandShape = shapeForAnyOperand(message, context.command?.args ?? []);
  const common = {
    text: clip(saysLittle(message) ? normalise(wordsOf(finding)) : message, CAUSE_TEXT_CHARS_MAX),
    ...(category === "test" && subject && { test: clip(normalise(subject), CAUSE_TEXT_CHARS_MAX) }),
    ...(category === "general" && operandShape && { anyNameKey: keyOf("operand", operandShape) }),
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

function keysOfError(finding: Finding, message: string, context: Context): Keys | undefined {
  const { category, rule } = finding;
  if (category === "test" || category === "exception") return keysOfThrown(finding, message, context);
  const key = keyOf("error", textOf(finding));
  if (category !== "general") return { key, broadKey: rule && keyOf("rule", rule) };
  const words = normalise(wordsOf(finding));
  if (saysLittle(words) || isBareTimeout(words)) return undefined;
  // Advice to add a flag closes many different errors of one program.
  const flags = message.match(/(?<!\S)--[a-z][\w-]+/g) ?? [];
  const isAdvice =
    finding !== context.first &&
    flags.some((flag) => !context.command?.args.some((arg) => isNamed(arg, flag)));
  return { key, broadKey: isAdvice ? undefined : broadKeyOf(message, context.command) };
}

/** Of an exception, or of a failing test. */
function keysOfThrown(finding: Finding, message: string, context: Context): Keys | undefined {
  const frame = innermostFrame(context.page, finding);
  const isTest = finding.category === "test";
  const details = finding.details.map(normalise);
  const words = [message, ...details].join(" ");
  // Many tests compare the same values, so a failed comparison is known only together with its test.
  if (holdsComparison(message, details.slice(0, 1))) return { key: keyOf("error", textOf(finding)) };
  if (isBareTimeout(message) || (saysLittle(words) && !frame)) return undefined;

  const said = message.replace(LABELS, "");
  const isSlip = isPlaceless(message) || PROGRAMMING_ERROR.test(message);
  const broadKey = isSlip ? undefined : broadKeyOf(message, context.command);
  // Without a function, a few common words are told apart only by the test that they failed.
  if (!frame?.routine && isVague(message) && countWords(said) < SHAPE_WORDS_MIN)
    return { key: keyOf("error", textOf(finding)), broadKey };
  const place = [frame?.file ?? "", isPlaceless(message) || isVague(message) ? (frame?.routine ?? "") : ""];
  // Below a test's message stands the test's own source, unless the message leads on to its reason.
  const reason = isTest && !message.endsWith(":") ? [] : reasonsOf(context.page, finding);
  return { key: keyOf("error", said || message, ...place, ...reason), broadKey };
}

/** A shape of few words is common to many programs, so it counts only under the same command. */
function broadKeyOf(message: string, command: Step | undefined): string | undefined {
  const shape = shapeOf(message.replace(LABELS, ""), command?.args ?? []);
  if (saysLittle(shape)) return undefined;
  if (countWords(shape) >= SHAPE_WORDS_MIN) return keyOf("shape", shape);
  return command && keyOf("shape", shape, command.program, command.args[0] ?? "");
}

/**
 * Tests and a compiler's diagnostics fail one by one. In a chain of exceptions, and in a format that no reader
 * knows, any line may be the cause, so the errors have one key together. The lines beside them count as well.
 */
function sharedKeyOf(findings: Finding[], { remainder }: Extraction): string | undefined {
  const isOfUnknownFormat = remainder || findings.some(({ category }) => category === "general");
  const isChain = findings.filter(({ category }) => category === "exception").length > 1;
  if (!isOfUnknownFormat && !isChain) return undefined;
  return keyOf("error", ...findings.map(textOf).sort(), remainder ? textOfRemainder(remainder) : "");
}

function isBareTimeout(message: string): boolean {
  return TIMED_OUT.test(message) && isVague(message);
}

/** Forty findings of one lint rule must not push the one of another past the limit. */
function withEveryKindFirst(causes: Cause[]): Cause[] {
  const isFirst = (cause: Cause): boolean =>
    causes.find(({ broadKey, key }) => (broadKey ?? key) === (cause.broadKey ?? cause.key)) === cause;
  return [...causes.filter(isFirst), ...causes.filter((cause) => !isFirst(cause))];
}

function keyOf(...parts: string[]): string {
  return derivedId(DIGEST_HEX_DIGITS, "cause", ...parts);
}
