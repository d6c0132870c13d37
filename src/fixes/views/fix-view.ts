import { riskOf } from "../../core/shell/risk.ts";
import { clip, oneLine } from "../../core/text/text.ts";
import { formatAge } from "../../core/time/duration.ts";
import type { Attempt, FixKind } from "../../knowledge/change.ts";
import { kindOf } from "../../knowledge/change.ts";
import type { FixOrigin } from "../../knowledge/events.ts";
import type { Fix, FixVersion, Votes } from "../../knowledge/knowledge.ts";
import { type FixState, stateOf } from "../board-copy/fixes/offer.ts";
import { atVersion } from "../board-copy/fixes/revisions.ts";
import { summaryOf } from "../board-copy/fixes/summary.ts";

export interface VersionView {
  version: number;
  text: string;
  origin: FixOrigin;
  approved: boolean;
  rejected: boolean;
  trust: number;
  successes: number;
  failures: number;
  /** Every agent's outcome, where several agents of one token have made one vote. */
  reports?: Votes;
  /** As its sender gave it. */
  agent: string;
  /** The token that sent it, which the service has checked. */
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
  /** Of an observed fix. */
  files?: string[];
  commands?: string[];
  diff?: string;
  dead_ends?: Attempt[];
  /** They changed too, and nothing ties them to the failure. */
  other_files?: string[];
  commit?: string;
  /** What its author was seen to do, where its words are a later version's. */
  observed?: string;
  /** Of a revision that waits or was rejected: the version that the fix stays at. */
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
  const state = stateOf(fix);
  const view = {
    id: fix.id,
    fingerprint: fix.sighting.failure.fingerprint,
    ...versionView(fix),
    kind: kindOf(change),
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
    change?.hasUnseen ? "An ignored file changed too, and may have been the cure." : undefined,
  ];
  return { ...view, warnings: warnings.filter((warning) => warning !== undefined) };
}

/** For `show`, `list` and `review`. What is offered is a `fixView`, which never holds a revision's words. */
export function revisionView(fix: Fix, revision: FixVersion): FixView {
  const view = { ...fixView(atVersion(fix, revision)), current: versionView(fix) };
  if (revision.rejected) return view;
  const warning = `Not offered until a person approves it. The fix stays at version ${fix.version}.`;
  return { ...view, state: "waiting", warnings: [...view.warnings, warning] };
}

/** The fix, and beside it the revision that waits. */
export function viewWithRevision(fix: Fix): FixView & { revision?: FixView } {
  return { ...fixView(fix), revision: fix.revision && revisionView(fix, fix.revision) };
}

type Content = Omit<FixView, "warnings">;

/** Its words, and what its author was seen to do. */
export function bodyOf({ text, observed, diff }: Content): string {
  return [text, observed, diff].filter(Boolean).join("\n");
}

export function unapprovedRisk(fix: Content): string | undefined {
  if (fix.approved) return undefined;
  const added = fix.diff?.match(/^\+.*/gm) ?? [];
  return riskOf([fix.text, ...(fix.files ?? []), ...(fix.commands ?? []), ...added].join("\n"));
}

export function describeAttempt(attempt: Attempt): string {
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
