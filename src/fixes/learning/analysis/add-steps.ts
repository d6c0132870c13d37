// Adds the steps of a shell line to an open episode: the commands that may be a set-up fix, their evidence,
// and their side effects.

import { basename, posix } from "node:path";
import { missingOf } from "../../../fingerprint/causes/keys.ts";
import { operandsOf } from "../../../fingerprint/classification/programs.ts";
import type { IncomingCommit } from "../../../knowledge/model/change.ts";
import { CHANGE } from "../../limits.ts";
import { commandWordsOf } from "../commands/command-words.ts";
import { belongsInFix, type StepEffect } from "../commands/effects.ts";
import { evidenceFor, type SetupEvidence, setupText } from "../commands/setup-evidence.ts";
import type { LineStep } from "../commands/shell-line.ts";
import type { Episode } from "../episodes/episode.ts";
import { isNeverKept } from "../unsafe.ts";
import type { WorktreeProbe } from "./types.ts";

/**
 * Adds the steps to the episode. If the line is a rerun, the steps that the failing line also had are
 * skipped, since they did not prevent the failure.
 */
export function withSteps(
  episode: Episode,
  steps: readonly LineStep[],
  probe: WorktreeProbe,
  isRerun = true,
): Episode {
  const known = new Set(episode.runs.flatMap(({ keys, others }) => [...keys, ...(isRerun ? others : [])]));
  const effective = steps.filter(({ effect, key }) => !HARMLESS_EFFECTS.includes(effect) && !known.has(key));
  const changing = effective.filter(({ effect }) => belongsInFix(effect) || effect === "merges");
  const judged = changing.map((step) => ({
    step,
    text: setupText(step),
    ...evidenceOfStep(episode, step, changing.length, probe),
  }));
  const kept = judged.filter(({ step, reason }) => step.effect !== "merges" || reason === "named");
  const evidence = kept.flatMap(({ text, reason, makes, wrote }) =>
    reason ? [[text, { reason, makes, wrote }] as const] : [],
  );
  const merging = effective.findLast(({ effect }) => effect === "merges");
  return {
    ...withSideEffects(episode, effective),
    commands: [...new Set([...episode.commands, ...kept.map(({ text }) => text)])].slice(-COMMANDS_KEPT_MAX),
    evidence: { ...episode.evidence, ...Object.fromEntries(evidence) },
    merged: merging ? mergeSourceOf(merging) : episode.merged,
  };
}

/**
 * Records only that the steps may have changed the worktree. Called directly for a line that failed with
 * another error, whose steps may not have finished and so cannot be a fix.
 */
export function withSideEffects(episode: Episode, steps: readonly LineStep[]): Episode {
  const has = (...effects: StepEffect[]): boolean => steps.some(({ effect }) => effects.includes(effect));
  const known = episode.runs.flatMap(({ keys }) => keys);
  const mayEdit = has("edits", "unknown");
  return {
    ...episode,
    isStirred:
      episode.isStirred ||
      steps.some(({ effect, key }) => !HARMLESS_EFFECTS.includes(effect) && !known.includes(key)),
    isEdited: episode.isEdited || mayEdit,
    hasShellEdits: episode.hasShellEdits || mayEdit,
    isVoid: episode.isVoid || has("moves"),
  };
}

const HARMLESS_EFFECTS: readonly StepEffect[] = ["none", "stashes", "unstashes"];
const COMMANDS_KEPT_MAX = 4 * CHANGE.commands;

function evidenceOfStep(
  { sighting: { failure }, advice, runs }: Episode,
  step: LineStep,
  stepsOnLine: number,
  probe: WorktreeProbe,
): { reason: SetupEvidence | undefined; makes: string[]; wrote: string[] } {
  if (isNeverKept(step.text())) return { reason: undefined, makes: [], wrote: [] };
  const { worktree } = probe;
  const isTracked = (path: string): boolean =>
    path !== "" && worktree.isTracked(posix.join(step.folder ?? "..", path));
  const byWords = evidenceFor(
    { ...step, args: commandWordsOf(step.line())?.args ?? step.args },
    { failure, advice, isTracked },
  );
  const { files, made } = probe.written();
  const missing = missingOf(failure);
  const expected = missing.flatMap(({ what, name }) =>
    what === "file" ? posix.join(runs[0]?.folder ?? "", name) : [],
  );
  // With several steps on one line it is unknown which created the missing file. A step gets the credit only
  // if it is alone, or its words are evidence too.
  const hasMadeMissing =
    (stepsOnLine === 1 || byWords !== undefined) &&
    made.some((entry) =>
      missing.some(({ name }) => `/${name}/`.includes(`/${basename(entry)}/`) || entry.endsWith(name)),
    );
  const reason = hasMadeMissing ? "made" : byWords;
  const makes = made.length > 0 ? made : expected.filter((path) => worktree.has(path));
  // A script of unknown purpose may be the agent's way to edit files. What it wrote is therefore not marked
  // as generated, and can become the patch.
  return {
    reason,
    makes: makes.slice(0, CHANGE.files),
    wrote: reason === "script" ? [] : files.slice(0, CHANGE.filesListed),
  };
}

function mergeSourceOf(step: LineStep): IncomingCommit {
  const [subcommand, ...operands] = operandsOf(commandWordsOf(step.line())?.step ?? step);
  const source = subcommand === "pull" ? operands.slice(0, 2).join("/") : (operands[0] ?? "");
  return /^[0-9a-f]{7,40}$/.test(source) ? { commit: source } : { branch: source || undefined };
}
