import { formatAge } from "../base/duration.ts";
import { clip, oneLine } from "../base/text.ts";
import type { FixOrigin } from "../knowledge/events.ts";
import type { Fix, FixVersion } from "../knowledge/knowledge.ts";
import { riskOf } from "./risk.ts";

export interface VersionView {
  version: number;
  text: string;
  origin: FixOrigin;
  approved: boolean;
  trust: number;
  successes: number;
  failures: number;
  agent: string;
  branch: string | null;
  created_at: string;
}

export interface FixView extends VersionView {
  id: string;
  fingerprint: string;
  global: boolean;
  warnings: string[];
}

const SOURCE_PART_CHARS_MAX = 64;

export function versionView(stored: FixVersion): VersionView {
  const { version, text, origin, approved, trust, successes, failures, agent, branch, at } = stored;
  return { version, text, origin, approved, trust, successes, failures, agent, branch, created_at: at };
}

export function fixView(fix: Fix): FixView {
  const risk = unapprovedRisk(fix);
  return {
    id: fix.id,
    fingerprint: fix.sighting.failure.fingerprint,
    ...versionView(fix),
    global: fix.global,
    warnings: risk ? [`Nobody has approved this fix, and it ${risk}.`] : [],
  };
}

export function unapprovedRisk({
  approved,
  text,
}: Pick<VersionView, "approved" | "text">): string | undefined {
  return approved ? undefined : riskOf(text);
}

export function describeTrust({ trust, successes, failures }: VersionView): string {
  const record = successes + failures === 0 ? "untried" : `worked ${successes}, failed ${failures}`;
  return `trust ${trust.toFixed(2)} (${record})`;
}

export function describeSource({ origin, agent, branch, created_at, approved }: VersionView): string {
  const part = (text: string): string => clip(oneLine(text), SOURCE_PART_CHARS_MAX);
  const where = branch ? ` on branch ${part(branch)}` : "";
  return `${origin} by ${part(agent)}${where}, ${formatAge(created_at)}${approved ? ", approved" : ""}`;
}
