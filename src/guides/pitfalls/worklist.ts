// The upkeep that `waysign consolidate` proposes for pitfalls and rules. It changes nothing itself: each item
// has the command that would make the change.

import { plural } from "../../core/text/text.ts";
import { formatDuration } from "../../core/time/duration.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { recurringFailures } from "../../fixes/board-copy/failures/daily-counts.ts";
import { failureOnBoard } from "../../fixes/board-copy/failures/failures.ts";
import { sameFailures } from "../../fixes/board-copy/failures/links.ts";
import { isMuted } from "../../fixes/board-copy/mutes.ts";
import { findDuplicates } from "./duplicates.ts";
import { GAPS_SHOWN_MAX } from "./limits.ts";
import { describeSections, emptySections, isOpen, type Pitfall } from "./pitfall.ts";
import type { PitfallWithHits } from "./recurrence.ts";
import { type RuleStatus, whyObsolete } from "./rules/status.ts";
import { proposalView, ruleView } from "./rules/views.ts";
import type { CheckVersions } from "./versions/check.ts";

export interface WorklistItem {
  id: string;
  title: string;
  why: string;
  command: string;
}

export interface Worklist
  extends Record<"drafts" | "stale" | "archive" | "duplicates" | "gaps", WorklistItem[]> {
  promote: (WorklistItem & ReturnType<typeof proposalView>)[];
  demote: (WorklistItem & { digest: string })[];
}

export interface PitfallSurvey {
  workspace: Workspace;
  /** Sorted by salience, the highest first. */
  pitfalls: PitfallWithHits[];
  rules: RuleStatus[];
  checkVersions: CheckVersions;
}

type Proposal = Pick<WorklistItem, "why" | "command"> | undefined;

export function worklistOf(survey: PitfallSurvey): Worklist {
  const each = (propose: (pitfall: PitfallWithHits) => Proposal): WorklistItem[] =>
    survey.pitfalls.flatMap((pitfall) => {
      const proposal = propose(pitfall);
      return proposal ? itemOf(pitfall, proposal) : [];
    });
  const openFingerprints = new Set(
    survey.pitfalls.filter(isOpen).flatMap(({ fingerprints }) => fingerprints),
  );
  return {
    drafts: each(proposeCompleting),
    stale: each((pitfall) =>
      isOpen(pitfall)
        ? proposeVerifying(survey, pitfall)
        : proposeReopening(survey, pitfall, openFingerprints),
    ),
    archive: each((pitfall) => proposeArchiving(survey, pitfall)),
    promote: proposedRules(survey).map((proposed) => ({
      ...proposed,
      why: `It has ${plural(proposed.hits, "hit")}.`,
      command: `waysign rules promote ${proposed.id}${proposed.rule ? "" : ' --rule "…"'}`,
    })),
    demote: survey.rules
      .map(ruleView)
      .flatMap(({ id, text, obsolete, digest }) =>
        id && obsolete
          ? { id, title: text, why: obsolete, command: `waysign rules demote ${id}`, digest }
          : [],
      ),
    duplicates: findDuplicates(survey.pitfalls.filter(isOpen)).map(({ newer, older, isSameFailure }) =>
      itemOf(newer, {
        why: `Its symptom is ${isSameFailure ? "that" : "worded like that"} of ${older.id}. If they are one, move its text there first.`,
        command: `waysign pitfall archive ${newer.id}`,
      }),
    ),
    gaps: gapsOf(survey),
  };
}

const itemOf = ({ id, title }: Pitfall, proposal: NonNullable<Proposal>): WorklistItem => ({
  id,
  title,
  ...proposal,
});
const hasRule = ({ rules }: PitfallSurvey, pitfall: Pitfall): boolean =>
  rules.some(({ id }) => id === pitfall.id);
const verifyCommand = ({ id }: Pitfall): string => `waysign pitfall verify ${id}`;

/** The time since the latest of these dates, or undefined if none is known. */
function msSince(...times: (number | undefined)[]): number | undefined {
  const known = times.filter((time) => time !== undefined);
  return known.length > 0 ? Date.now() - Math.max(...known) : undefined;
}

function proposeCompleting(pitfall: PitfallWithHits): Proposal {
  if (pitfall.status !== "draft") return undefined;
  const empty = emptySections(pitfall);
  if (empty.length === 0) return { why: "It is marked as a draft.", command: verifyCommand(pitfall) };
  return {
    why: `It still needs its ${describeSections(empty)}.`,
    command: `waysign pitfall edit ${pitfall.id} ${empty.map((name) => `--${name.replace("_", "-")} "…"`).join(" ")}`,
  };
}

function proposeVerifying(survey: PitfallSurvey, pitfall: PitfallWithHits): Proposal {
  const { isAffected, remarks } = survey.checkVersions(pitfall);
  // Only a project's pitfall is proposed as fixed. A personal one may still apply in other projects.
  if (isAffected === false && pitfall.tier === "project")
    return { why: remarks.join(" "), command: `waysign pitfall fixed ${pitfall.id}` };
  if (pitfall.status === "draft" || proposeArchiving(survey, pitfall)) return undefined;
  const ageMs = msSince(pitfall.createdAtMs, pitfall.verifiedAtMs);
  if (ageMs === undefined) return { why: "It has no date.", command: verifyCommand(pitfall) };
  if (ageMs < survey.workspace.config.settings["pitfalls.verify_after"]) return undefined;
  return { why: `Nobody has confirmed it for ${formatDuration(ageMs)}.`, command: verifyCommand(pitfall) };
}

/**
 * Proposes to reopen a fixed or archived pitfall that was hit again. A hit is no surprise if an open pitfall
 * has the same symptom, or if the project has not yet upgraded to the fixed version.
 */
function proposeReopening(
  { checkVersions }: PitfallSurvey,
  pitfall: PitfallWithHits,
  openFingerprints: ReadonlySet<string>,
): Proposal {
  const { lastHitMs = 0, verifiedAtMs = Number.POSITIVE_INFINITY, fingerprints, status } = pitfall;
  const isExpected =
    fingerprints.some((one) => openFingerprints.has(one)) || !whyObsolete(pitfall, checkVersions);
  if (lastHitMs <= verifiedAtMs || isExpected) return undefined;
  return { why: `It was hit again since it was ${status}.`, command: verifyCommand(pitfall) };
}

/** A pitfall with a promoted rule is never proposed: it may have no hits just because the rule works. */
function proposeArchiving(survey: PitfallSurvey, pitfall: PitfallWithHits): Proposal {
  const quietMs = msSince(pitfall.createdAtMs, pitfall.verifiedAtMs, pitfall.lastHitMs) ?? 0;
  const isQuiet = quietMs >= survey.workspace.config.settings["pitfalls.archive_after"];
  if (!isQuiet || pitfall.status === "archived" || hasRule(survey, pitfall)) return undefined;
  return {
    why: `It has been quiet for ${formatDuration(quietMs)}.`,
    command: `waysign pitfall archive ${pitfall.id}`,
  };
}

/** The pitfalls that are hit often enough to deserve a rule, unless a person has turned that down. */
export function proposedRules(survey: PitfallSurvey) {
  const { workspace, pitfalls, rules, checkVersions } = survey;
  if (!workspace.repository) return [];
  return pitfalls
    .filter(({ hitCount }) => hitCount >= workspace.config.settings["pitfalls.promote_hits"])
    .filter((pitfall) => !pitfall.isRuleRejected && !hasRule(survey, pitfall))
    .filter((pitfall) => !whyObsolete(pitfall, checkVersions) && !proposeArchiving(survey, pitfall))
    .map((pitfall) => proposalView(pitfall, rules));
}

export function rejectedRules(survey: PitfallSurvey) {
  return survey.pitfalls
    .filter((pitfall) => pitfall.isRuleRejected && !hasRule(survey, pitfall))
    .map((pitfall) => proposalView(pitfall, survey.rules));
}

/** Failures that keep recurring and that no pitfall covers. */
function gapsOf({ workspace: { board, config }, pitfalls }: PitfallSurvey): WorklistItem[] {
  const covered = new Set(pitfalls.flatMap(({ fingerprints }) => fingerprints));
  const isGap = (fingerprint: string): boolean =>
    !isMuted(board, { fingerprint }) && !sameFailures(board, fingerprint).some((same) => covered.has(same));
  return recurringFailures(board, config.settings["pitfalls.gap_hits"])
    .filter(({ fingerprint }) => isGap(fingerprint))
    .slice(0, GAPS_SHOWN_MAX)
    .map(({ fingerprint, times }) => ({
      id: fingerprint,
      title: failureOnBoard(board, fingerprint)?.sighting.failure.headline ?? "",
      why: `It was hit ${plural(times, "time")}, by different agents or on different days.`,
      command: `waysign pitfall draft --from ${fingerprint}`,
    }));
}
