// The entry point of this folder. It takes a command result through every stage: clean, redact, classify,
// extract, normalise and hash. docs/fingerprints.md describes the stages.

import { findFolder } from "../core/redaction/known-values.ts";
import { applyMasks } from "../core/redaction/masks.ts";
import type { Redact } from "../core/redaction/redact.ts";
import { causesOf } from "./causes/causes.ts";
import { classify, failedStepOf, plainlySucceeded } from "./classification/classify.ts";
import { judgeOutput } from "./classification/hidden-exit.ts";
import { operandsOf, roleOf } from "./classification/programs.ts";
import { refusalLines, refusedStep } from "./classification/refusals.ts";
import { endingIn, parseCommand, type ShellStep } from "./classification/shell.ts";
import { type CommandVerdict, VERDICTS } from "./classification/verdicts.ts";
import { clean } from "./cleaning/clean.ts";
import { type Extraction, extract } from "./extraction/extract.ts";
import { excerptOf, splitNotes } from "./identity/excerpt.ts";
import {
  abridge,
  distinctErrors,
  fingerprintOf,
  identify,
  type SignatureNotes,
} from "./identity/signature.ts";
import { COMMAND_CHARS_MAX, EXAMINED_ERRORS_MAX, RULES_VERSION } from "./limits.ts";
import type { ErrorFinding } from "./lines/finding.ts";
import type { OutputLines } from "./lines/output-lines.ts";
import { relativeToCheckout } from "./normalisation/checkout.ts";
import { normalise } from "./normalisation/normalise.ts";
import { redactCommand } from "./redact-command.ts";
import { clipToHeadline, codeOf, headlineOf, isTransient, summaryOf } from "./summary.ts";
import type { CommandResult, Examination, Failure } from "./types.ts";

/** What the stages before the fingerprint make of a command result. */
interface StageResults extends Extraction {
  /** The output, cleaned and redacted. */
  text: string;
  verdict: CommandVerdict;
  output: OutputLines;
  notes: SignatureNotes;
  /** The step of the command line that the failure is attributed to. */
  failedStep: ShellStep | undefined;
}

const NO_ERRORS: Extraction = { findings: [] };

/** Turns a command result into a failure with its fingerprint. Undefined if the command did not fail. */
export function analyse(result: CommandResult, redact: Redact): Failure | undefined {
  const steps = stepsOf(result, redact);
  // Most commands succeed, and this spares them the cleaning, redaction and extraction of their output.
  if (plainlySucceeded(steps, result.exitCode, result.output)) return undefined;
  return failureOf(runStages(result, steps, redact));
}

/** Does the same as `analyse`, and also returns each stage's result, as `waysign explain` shows them. */
export function examine(result: CommandResult, redact: Redact): Examination {
  const stages = runStages(result, stepsOf(result, redact), redact);
  const { text, verdict, findings, notes } = stages;
  const errors = [...distinctErrors(findings)].slice(0, EXAMINED_ERRORS_MAX);
  const fingerprintAlone = (finding: ErrorFinding) =>
    fingerprintOf(identify({ findings: [finding] }, { from: notes.from }));
  return {
    failure: failureOf(stages),
    parts: errors.length > 1 ? errors.map(([, finding]) => fingerprintAlone(finding)) : [],
    stages: {
      text,
      verdict: VERDICTS[verdict].reason,
      errors: errors.map(([normalised, finding]) => ({
        found: clipToHeadline(summaryOf(finding)),
        normalised,
      })),
    },
  };
}

/** Redacts and parses the command line. */
function stepsOf(result: CommandResult, redact: Redact): ShellStep[] {
  const command = redactText(result.command?.normalize("NFC") ?? "", result, (text) =>
    redactCommand(text, redact),
  );
  const steps = parseCommand(command.slice(0, COMMAND_CHARS_MAX).toWellFormed());
  // An unknown exit code is treated like one that a trailing `;` hides: the output then decides.
  return result.hidesExit ? endingIn(steps, ";") : steps;
}

function runStages(result: CommandResult, steps: ShellStep[], redact: Redact): StageResults {
  const { exitCode } = result;
  const text = redactText(clean(result.output), result, redact);
  const byExit = classify(steps, exitCode, text);
  const { output, notes } = splitNotes(withoutDisplayedText(steps, text));
  const found = byExit === "suspect" || VERDICTS[byExit].failed ? extract(output) : NO_ERRORS;
  const verdict = byExit === "suspect" ? judgeOutput(steps, found.findings, output) : byExit;
  const { findings, contextLines } = VERDICTS[verdict].failed ? found : NO_ERRORS;
  const failedStep = failedStepOf(steps, text);
  const from = notes.from ?? commandNoteOf(failedStep, findings.length === 0 ? exitCode : undefined);
  return { text, verdict, output, findings, contextLines, notes: { ...notes, from }, failedStep };
}

/**
 * In `cat old.log; ls --frob`, no step does work of its own and one is refused. Only the refusal is then the
 * failure, and any errors in the displayed log are dropped.
 */
function withoutDisplayedText(steps: ShellStep[], text: string): string {
  const isOnlyRefused = steps.every((step) => roleOf(step) !== "works") && refusedStep(steps, text);
  return (isOnlyRefused && refusalLines(text).join("\n")) || text;
}

function failureOf(stages: StageResults): Failure | undefined {
  const { verdict, output, findings, notes, failedStep } = stages;
  if (!VERDICTS[verdict].failed) return undefined;
  const identity = identify(stages, notes);
  return {
    fingerprint: fingerprintOf(identity),
    rulesVersion: RULES_VERSION,
    category: identity.category,
    tool: failedStep ? clipToHeadline(failedStep.program) : null,
    code: codeOf(findings, output),
    headline:
      headlineOf(stages) || clipToHeadline(`Failed without a message${notes.from ? `: ${notes.from}` : ""}`),
    signature: identity.signature,
    excerpt: excerptOf(output, identity),
    transient: isTransient(stages),
    causes: causesOf(output, stages, failedStep),
  };
}

/** Makes paths relative to the checkout, then hides secrets and the home folder. */
function redactText(text: string, result: CommandResult, redact: Redact): string {
  return withoutHome(redact(relativeToCheckout(text, result)), result);
}

/** The result may come from another machine, whose home folder the redactor does not know. */
function withoutHome(text: string, { home = "" }: CommandResult): string {
  return applyMasks(text, findFolder(text, home));
}

/**
 * The program with its operands, which joins the signature if the message says too little. Flags are left
 * out, because they seldom change the cause.
 */
function commandNoteOf(step: ShellStep | undefined, exitCode: number | undefined): string | undefined {
  const command = step && normalise([step.program, ...operandsOf(step)].join(" "));
  const parts = [command, exitCode !== undefined && `exit code ${exitCode}`].filter(Boolean);
  return parts.length > 0 ? abridge(parts.join(", ")) : undefined;
}
