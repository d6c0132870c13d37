import { classify, culpritOf, provesFailure } from "./classification/classify.ts";
import { operandsOf } from "./classification/programs.ts";
import { parseCommand, type Step } from "./classification/shell.ts";
import { clean } from "./clean.ts";
import { extract } from "./extraction/extract.ts";
import { excerptOf, readNotes } from "./identity/excerpt.ts";
import { normalise } from "./identity/normalise.ts";
import { abridge, fingerprintOf, identify } from "./identity/signature.ts";
import { COMMAND_CHARS_MAX, RULES_VERSION } from "./limits.ts";
import { findFolder } from "./redaction/known.ts";
import { applyMasks } from "./redaction/masks.ts";
import { clip, codeOf, headlineOf, isTransient } from "./traits.ts";
import type { Failure, Observation, Redact } from "./types.ts";

/** Takes what a command left behind through every stage. Undefined means that it did not fail. */
export function analyse(observation: Observation, redact: Redact): Failure | undefined {
  const { command = "", exitCode } = observation;
  const hide = (text: string) => withoutHome(redact(withoutCheckout(text, observation)), observation);
  const steps = parseCommand(hide(command).slice(0, COMMAND_CHARS_MAX).toWellFormed());
  // Most commands succeed, and their output is never read.
  if (exitCode === 0 && classify(steps, exitCode, "") === "harmless") return undefined;

  const text = hide(clean(observation.output));
  const verdict = classify(steps, exitCode, text);
  if (verdict === "harmless") return undefined;

  const { page, notes } = readNotes(text);
  const findings = extract(page);
  if (verdict === "suspect" && !provesFailure(findings, text)) return undefined;

  const culprit = culpritOf(steps, text);
  const from = notes.from ?? originOf(culprit, findings.length === 0 ? exitCode : undefined);
  const identity = identify(findings, { ...notes, from });
  return {
    fingerprint: fingerprintOf(identity),
    rulesVersion: RULES_VERSION,
    category: identity.category,
    tool: culprit ? clip(culprit.program) : null,
    code: codeOf(findings),
    headline: headlineOf(findings) || clip(`Failed without a message${from ? `: ${from}` : ""}`),
    signature: identity.signature,
    excerpt: excerptOf(page, identity),
    transient: isTransient(findings),
  };
}

/** The checkout itself is written as ".", since its name differs in every worktree. */
function withoutCheckout(text: string, { cwd, worktree }: Observation): string {
  const checkouts = [cwd, worktree].flatMap((folder) => (folder ? findFolder(text, folder, ".") : []));
  const wholePaths = checkouts.filter(({ end }) => text[end] !== "/" && text[end] !== "\\");
  return applyMasks(text, wholePaths);
}

/** The observed home folder may be another than the one that the redactor knows. */
function withoutHome(text: string, { home = "" }: Observation): string {
  return applyMasks(text, findFolder(text, home));
}

/** The program with its operands, for a message that says too little. Flags seldom change the cause. */
function originOf(step: Step | undefined, exitCode: number | undefined): string | undefined {
  const command = step && normalise([step.program, ...operandsOf(step)].join(" "));
  const parts = [command, exitCode !== undefined && `exit code ${exitCode}`].filter(Boolean);
  return parts.length > 0 ? abridge(parts.join(", ")) : undefined;
}
