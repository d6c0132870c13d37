// The form in which a fix leaves waysign, in `--json`, MCP and the web UI, and the phrases that describe it.
import { riskOf } from "../core/shell/risk.ts";
import { clip, oneLine } from "../core/text/text.ts";
import { formatAge } from "../core/time/duration.ts";
import { type FixAttempt, type FixKind, fixKindOf } from "../knowledge/model/change.ts";
import type { Fix, FixState, FixVersion } from "../knowledge/model/fixes.ts";
import { fixStateOf } from "./board-copy/fixes/offer.ts";
import { atVersion } from "./board-copy/fixes/revisions.ts";
import { summaryOf } from "./board-copy/fixes/summary.ts";

export interface VersionView
  extends Pick<
    FixVersion,
    "version" | "text" | "origin" | "approved" | "rejected" | "trust" | "successes" | "failures" | "reports"
  > {
  /** The author's name as the sender gave it, unverified. */
  agent: string;
  /** The name of the token that sent the version, which the service has verified. */
  token?: string;
  branch: string | null;
  created_at: string;
}

export interface FixView extends VersionView {
  id: string;
  fingerprint: string;
  kind: FixKind;
  global: boolean;
  state: FixState;
  /** This and the following fields describe the change of an observed fix. */
  files?: string[];
  commands?: string[];
  diff?: string;
  dead_ends?: FixAttempt[];
  /** Files that changed too, but that nothing ties to the failure. */
  other_files?: string[];
  commit?: string;
  /** The summary of the observed change, if a revision has replaced it as the fix's text. */
  observed?: string;
  /** Only on a revision that waits or was rejected: the version that is still in force. */
  current?: VersionView;
  warnings: string[];
}

const WHY_NOT_OFFERED: Partial<Record<FixState, string>> = {
  rejected: "A person has rejected it.",
  failing: "It keeps failing.",
  expired: "No other agent needed it in time.",
};

const WHY_FLAGGED: Partial<Record<string, string>> = {
  tests_weakened: "The pass came after tests were skipped or deleted.",
  unsafe: "It silences or skips a check, raises privileges, or ends a process.",
};

export const BOARD_ONLY = "Your token only reads, so it stays on this board, and the team does not get it.";

const SOURCE_PART_CHARS_MAX = 64;

export function versionView(stored: FixVersion): VersionView {
  const { version, text, origin, approved, rejected, trust, successes, failures, agent, branch, at } = stored;
  return {
    version,
    text,
    origin,
    approved,
    rejected,
    trust,
    successes,
    failures,
    reports: stored.reports,
    agent,
    token: stored.token,
    branch,
    created_at: at,
  };
}

export function fixView(fix: Fix): FixView {
  const { change } = fix;
  const state = fixStateOf(fix);
  const view = {
    id: fix.id,
    fingerprint: fix.sighting.failure.fingerprint,
    ...versionView(fix),
    kind: fixKindOf(change),
    global: fix.global,
    state,
    ...(change && {
      files: change.files,
      commands: change.commands,
      diff: change.diff,
      dead_ends: change.deadEnds,
      other_files: change.otherFiles,
      commit: change.arrival?.commit,
      observed: fix.origin === "observed" ? undefined : summaryOf(change),
    }),
  };
  const [risk, withheld] = [
    unapprovedRisk(view),
    state === "flagged" ? WHY_FLAGGED[change?.doubt ?? ""] : WHY_NOT_OFFERED[state],
  ];
  const warnings = [
    risk && `Nobody has approved this fix, and it ${risk}.`,
    withheld && `Not offered. ${withheld}`,
    change?.hasUnseen ? "An ignored file changed too, and may have been the fix." : undefined,
  ];
  return { ...view, warnings: warnings.filter((warning) => warning !== undefined) };
}

/**
 * The view of a revision that waits or was rejected, for `show`, `list` and `review`. Agents are offered a
 * `fixView`, which never has an unapproved revision's text.
 */
export function revisionView(fix: Fix, revision: FixVersion): FixView {
  const view = { ...fixView(atVersion(fix, revision)), current: versionView(fix) };
  if (revision.rejected) return view;
  const warning = `Not offered until a person approves it. The fix stays at version ${fix.version}.`;
  return { ...view, state: "waiting", warnings: [...view.warnings, warning] };
}

/** The view of a fix, with its waiting revision if it has one. */
export function viewWithRevision(fix: Fix): FixView & { revision?: FixView } {
  return { ...fixView(fix), revision: fix.revision && revisionView(fix, fix.revision) };
}

type ViewContent = Omit<FixView, "warnings">;

/** A fix's full text: its description, the summary of its change, and its diff. */
export function bodyOf({ text, observed, diff }: ViewContent): string {
  return [text, observed, diff].filter(Boolean).join("\n");
}

/**
 * What an unapproved fix does that is risky, such as deleting files or running a download. Undefined if
 * nothing is.
 */
export function unapprovedRisk(fix: ViewContent): string | undefined {
  if (fix.approved) return undefined;
  const added = fix.diff?.match(/^\+.*/gm) ?? [];
  return riskOf([fix.text, ...(fix.files ?? []), ...(fix.commands ?? []), ...added].join("\n"));
}

export function describeAttempt(attempt: FixAttempt): string {
  return [summaryOf(attempt), ...(attempt.diff?.match(/^(?!\+\+\+ |--- )[+-].*/gm) ?? [])].join("\n");
}

export function describeTrust({ trust, successes, failures }: VersionView): string {
  const record = successes + failures === 0 ? "untried" : `worked ${successes}, failed ${failures}`;
  return `trust ${trust.toFixed(2)} (${record})`;
}

export const withToken = (agent: string, token?: string | null): string =>
  token ? `${agent} (token ${token})` : agent;

export function describeSource(
  { origin, agent, token, branch, created_at, approved }: VersionView,
  nowMs = Date.now(),
): string {
  const part = (text: string): string => clip(oneLine(text), SOURCE_PART_CHARS_MAX);
  const where = branch ? ` on branch ${part(branch)}` : "";
  return `${origin} by ${withToken(part(agent), token)}${where}, ${formatAge(created_at, nowMs)}${approved ? ", approved" : ""}`;
}
