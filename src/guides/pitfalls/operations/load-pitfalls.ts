// How the pitfall operations load pitfalls and find one by its id.
import { WaysignError } from "../../../core/errors.ts";
import type { Context } from "../../../core/operations/context.ts";
import { patternField } from "../../../core/operations/fields.ts";
import { readPitfalls } from "../cache.ts";
import { canonicalId, ID_FORM } from "../pitfall.ts";
import { bySalience, countHits, type PitfallWithHits } from "../recurrence.ts";
import { readRules } from "../rules/promoted.ts";
import { ruleStatusOf } from "../rules/status.ts";
import { loadVersionCheck } from "../versions/check.ts";
import type { PitfallSurvey } from "../worklist.ts";

export const pitfallId = patternField(
  "The pitfall's id",
  ID_FORM,
  "an id, as `waysign pitfall list` shows it",
  canonicalId,
);

/** The project's and the personal pitfalls, by salience: those with the most recent hits come first. */
export async function loadPitfalls(context: Context): Promise<PitfallWithHits[]> {
  const { workspace, report } = context;
  const pitfalls = await readPitfalls(workspace, {
    warn: (message) => context.warn(message),
    progress: report.progress,
  });
  const nowMs = Date.now();
  return pitfalls.map((pitfall) => countHits(workspace, pitfall, nowMs)).sort(bySalience);
}

/** Loads the pitfalls, the promoted rules and the project's versions, for `consolidate` and `rules`. */
export async function loadSurvey(context: Context): Promise<PitfallSurvey> {
  const { workspace } = context;
  const pitfalls = await loadPitfalls(context);
  const checkVersions = await loadVersionCheck(workspace, pitfalls);
  const rules = workspace.repository ? readRules(workspace).rules : [];
  return {
    workspace,
    pitfalls,
    checkVersions,
    rules: rules.map((rule) => ruleStatusOf(rule, pitfalls, checkVersions)),
  };
}

/** Throws unless exactly one pitfall has the id. */
export function pitfallAmong(pitfalls: readonly PitfallWithHits[], id: string): PitfallWithHits {
  const [found, duplicate] = pitfalls.filter((pitfall) => pitfall.id === id);
  if (found && !duplicate) return found;
  if (!found)
    throw new WaysignError("not_found", {
      message: `There is no pitfall ${id} here.`,
      next: "See the ids with `waysign pitfall list`.",
    });
  throw new WaysignError("bad_input", {
    message: `Both ${found.path} and ${duplicate?.path} have the id ${id}.`,
    next: "Nothing changed. Delete the copy, or give it another id.",
  });
}

export const findPitfall = async (context: Context, id: string): Promise<PitfallWithHits> =>
  pitfallAmong(await loadPitfalls(context), id);
