import { findFolder } from "../core/redaction/known-values.ts";
import { applyMasks } from "../core/redaction/masks.ts";
import type { Redact } from "../core/redaction/redact.ts";
import { causesOf } from "./causes/causes.ts";
import { classify, culpritOf, plainlySucceeded } from "./classification/classify.ts";
import { judgeOutput } from "./classification/hidden-exit.ts";
import { operandsOf, roleOf } from "./classification/programs.ts";
import { refusalLines, refusedStep } from "./classification/refusals.ts";
import { endingIn, parseCommand, type Step } from "./classification/shell.ts";
import { VERDICTS, type Verdict } from "./classification/verdicts.ts";
import { clean } from "./cleaning/clean.ts";
import { type Extraction, extract } from "./extraction/extract.ts";
import { relativeToCheckout } from "./identity/checkout.ts";
import { excerptOf, readNotes } from "./identity/excerpt.ts";
import { abridge, distinctErrors, fingerprintOf, identify, type Notes } from "./identity/signature.ts";
import { COMMAND_CHARS_MAX, EXAMINED_ERRORS_MAX, RULES_VERSION } from "./limits.ts";
import type { Finding } from "./lines/finding.ts";
import type { OutputLines } from "./lines/output-lines.ts";
import { normalise } from "./normalisation/normalise.ts";
import { redactCommand } from "./redact-command.ts";
import { clip, codeOf, headlineOf, isTransient, summaryOf } from "./summary.ts";
import type { CommandResult, Examination, Failure } from "./types.ts";

/** What the stages before the fingerprint make of an observation. */
interface Reading extends Extraction {
  text: string;
  verdict: Verdict;
  output: OutputLines;
  notes: Notes;
  culprit: Step | undefined;
}

const NOTHING: Extraction = { findings: [] };

/** Takes what a command left behind through every stage. Undefined means that it did not fail. */
export function analyse(result: CommandResult, redact: Redact): Failure | undefined {
  const steps = stepsOf(result, redact);
  // Most commands succeed, and their output is never read.
  if (plainlySucceeded(steps, result.exitCode, result.output)) return undefined;
  return failureOf(read(result, steps, redact));
}

/** The same as `analyse`, with what each stage gave. */
export function examine(result: CommandResult, redact: Redact): Examination {
  const reading = read(result, stepsOf(result, redact), redact);
  const { text, verdict, findings, notes } = reading;
  const errors = [...distinctErrors(findings)].slice(0, EXAMINED_ERRORS_MAX);
  const alone = (finding: Finding) => fingerprintOf(identify({ findings: [finding] }, { from: notes.from }));
  return {
    failure: failureOf(reading),
    parts: errors.length > 1 ? errors.map(([, finding]) => alone(finding)) : [],
    stages: {
      text,
      verdict: VERDICTS[verdict].reason,
      errors: errors.map(([normalised, finding]) => ({ found: clip(summaryOf(finding)), normalised })),
    },
  };
}

function stepsOf(result: CommandResult, redact: Redact): Step[] {
  const command = hide(result.command?.normalize("NFC") ?? "", result, (text) => redactCommand(text, redact));
  const steps = parseCommand(command.slice(0, COMMAND_CHARS_MAX).toWellFormed());
  return result.hidesExit ? endingIn(steps, ";") : steps;
}

function read(result: CommandResult, steps: Step[], redact: Redact): Reading {
  const { exitCode } = result;
  const text = hide(clean(result.output), result, redact);
  const byExit = classify(steps, exitCode, text);
  const { page: output, notes } = readNotes(withoutShownText(steps, text));
  const found = byExit === "suspect" || VERDICTS[byExit].failed ? extract(output) : NOTHING;
  const verdict = byExit === "suspect" ? judgeOutput(steps, found.findings, output) : byExit;
  const { findings, remainder } = VERDICTS[verdict].failed ? found : NOTHING;
  const culprit = culpritOf(steps, text);
  const from = notes.from ?? originOf(culprit, findings.length === 0 ? exitCode : undefined);
  return { text, verdict, output, findings, remainder, notes: { ...notes, from }, culprit };
}

/** Where no step does work, all but a refusal is text that the others have shown, and none of the failure. */
function withoutShownText(steps: Step[], text: string): string {
  const isOnlyRefused = steps.every((step) => roleOf(step) !== "works") && refusedStep(steps, text);
  return (isOnlyRefused && refusalLines(text).join("\n")) || text;
}

function failureOf(reading: Reading): Failure | undefined {
  const { verdict, output, findings, notes, culprit } = reading;
  if (!VERDICTS[verdict].failed) return undefined;
  const identity = identify(reading, notes);
  return {
    fingerprint: fingerprintOf(identity),
    rulesVersion: RULES_VERSION,
    category: identity.category,
    tool: culprit ? clip(culprit.program) : null,
    code: codeOf(findings, output),
    headline: headlineOf(reading) || clip(`Failed without a message${notes.from ? `: ${notes.from}` : ""}`),
    signature: identity.signature,
    excerpt: excerptOf(output, identity),
    transient: isTransient(reading),
    causes: causesOf(output, reading, culprit),
  };
}

function hide(text: string, result: CommandResult, redact: Redact): string {
  return withoutHome(redact(relativeToCheckout(text, result)), result);
}

/** The observed home folder may be another than the one that the redactor knows. */
function withoutHome(text: string, { home = "" }: CommandResult): string {
  return applyMasks(text, findFolder(text, home));
}

/** The program with its operands, for a message that says too little. Flags seldom change the cause. */
function originOf(step: Step | undefined, exitCode: number | undefined): string | undefined {
  const command = step && normalise([step.program, ...operandsOf(step)].join(" "));
  const parts = [command, exitCode !== undefined && `exit code ${exitCode}`].filter(Boolean);
  return parts.length > 0 ? abridge(parts.join(", ")) : undefined;
}
