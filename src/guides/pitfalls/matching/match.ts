// A pitfall as it appears among the matches of a packet.
import { oneLine } from "../../../core/text/text.ts";
import { type Match, type MatchVerdict, shownScore } from "../../../fixes/matching/match.ts";
import { type SolutionView, solutionView } from "../../solution-view.ts";
import { awaitsUpgrade, type Pitfall, type PitfallStatus, type PitfallTier } from "../pitfall.ts";
import type { VersionCheckResult } from "../versions/check.ts";

export interface PitfallMatch extends Omit<Match, "kind" | "fixes"> {
  kind: "pitfall";
  fixes: SolutionView[];
  /** The path of the pitfall's file. */
  source: string;
  tier: PitfallTier;
  status: PitfallStatus;
  root_cause: string;
  dead_ends: string;
  prevention: string;
}

const STATUS_REMARKS: Partial<Record<PitfallStatus, string>> = {
  fixed: "It is marked as fixed.",
  archived: "It is archived, and may be out of date.",
};

/**
 * Lowers the verdict's confidence where there is reason to. It is `tentative` if the pitfall is fixed or is
 * about other versions, and at most `likely` if it is archived, its file has a problem or a version is
 * unknown.
 */
export function pitfallMatch(
  pitfall: Pitfall,
  verdict: MatchVerdict & { score?: number },
  { isAffected, remarks }: VersionCheckResult,
): PitfallMatch {
  const { id, title, path, tier, status, sections, fault } = pitfall;
  const stillCounts = awaitsUpgrade(pitfall, isAffected);
  const remark = stillCounts ? undefined : STATUS_REMARKS[status];
  const isObsolete = isAffected === false || (status === "fixed" && !stillCounts);
  const isDoubtful =
    fault !== undefined || status === "archived" || (isAffected === undefined && remarks.length > 0);
  const confidence = isDoubtful && verdict.confidence === "high" ? "likely" : verdict.confidence;
  return {
    kind: "pitfall",
    id,
    title,
    ...verdict,
    confidence: isObsolete ? "tentative" : confidence,
    score: shownScore(verdict, verdict.score ?? 1),
    fixes: sections.solution ? [solutionView(id, sections.solution)] : [],
    warnings: [fault && `Its file has a fault: ${fault.message}`, remark, ...remarks].filter(
      (warning) => warning !== undefined,
    ),
    source: path,
    tier,
    status,
    root_cause: sections.root_cause,
    dead_ends: sections.dead_ends,
    prevention: oneLine(sections.prevention),
  };
}
