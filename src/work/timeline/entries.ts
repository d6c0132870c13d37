// The timeline's entries as they appear in JSON output. Each has `at`, `agent`, and a `text` that makes sense
// without the fields of its kind.
import type { EndCause, HistoryEvent } from "../../../coord/history.ts";
import { MOVE_KINDS, type TaskMove } from "../../../coord/tasks/history.ts";
import { type TaskStatus, taskLabel } from "../../../coord/tasks/task.ts";
import { listed, shortList } from "../../core/text/text.ts";
import { isoTime } from "../../core/time/duration.ts";
import type { FailurePayload, FixOrigin, FixPayload } from "../../knowledge/model/events.ts";
import type { PostView } from "../posts/views.ts";

export const ENTRY_KINDS = [
  ...MOVE_KINDS,
  ...(["conflict", "conflict_gone", "end", "resume", "post", "failure", "fix"] as const),
] as const;

export type EntryKind = (typeof ENTRY_KINDS)[number];

export type TimelineEntry = PostView &
  (
    | { kind: "post" | "resume" }
    | { kind: "failure"; fingerprint: string; had_fix: boolean }
    | { kind: "fix"; fingerprint: string; origin: FixOrigin }
    | { kind: TaskMove["kind"]; task: string; title: string; status: TaskStatus; reason: string | null }
    | { kind: "conflict" | "conflict_gone"; between: string[]; paths: string[]; files: number }
    | { kind: "end"; cause: EndCause }
  );

const END_TEXTS: Record<EndCause, string> = {
  session_ended: "Its session ended",
  left: "It left the board",
  host_died: "Its host died, at this time or later",
  worktree_removed: "Its worktree was removed, at this time or later",
};

/** What the log has in place of a reason, where nobody gave one. */
const NO_REASON = ["claimed", "cancelled"];

export function taskEntry({ kind, atMs, agent, number, title, status, reason }: TaskMove): TimelineEntry {
  const task = taskLabel(number);
  const given = NO_REASON.includes(reason) ? null : reason;
  const text = `${task} ${title}${given ? `: ${given}` : ""}`;
  return { kind, at: isoTime(atMs), agent, text, task, title, status, reason: given };
}

export function historyEntry({ atMs, ...event }: HistoryEvent): TimelineEntry {
  const at = isoTime(atMs);
  if (event.kind === "end") return { ...event, at, text: END_TEXTS[event.cause] };
  if (event.kind === "resume") return { ...event, at, text: "It is back" };
  return { ...event, at, text: `${listed(event.between)}: ${shortList(event.paths, event.files)}` };
}

export function failureEntry({ at, agent, sighting: { failure }, lookup }: FailurePayload): TimelineEntry {
  // `sighting` is the stored payload's key for the occurrence.
  const { headline: text, fingerprint } = failure;
  return { kind: "failure", at, agent, text, fingerprint, had_fix: lookup?.wasHit ?? false };
}

export function fixEntry({ at, agent, text, origin, sighting: occurrence }: FixPayload): TimelineEntry {
  return { kind: "fix", at, agent, text, fingerprint: occurrence.failure.fingerprint, origin };
}
