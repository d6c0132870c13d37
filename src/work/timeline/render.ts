import { basename } from "node:path";
import type { ResultOf } from "../../core/operations/operation.ts";
import { lines, quotation, sections, table, wrap } from "../../core/terminal/layout.ts";
import { plural } from "../../core/text/text.ts";
import { formatAge } from "../../core/time/duration.ts";
import type { leave, post, register } from "../agents/operations.ts";
import type { ConflictView } from "../agents/views.ts";
import type { inbox, send } from "../mail/operations.ts";
import type { reserve, unreserve } from "../reservations/operations.ts";
import type { timeline } from "./operations.ts";

const IDLE_BECAUSE = {
  waiting: "it is waiting for its person",
  stale: "it has not been heard from",
  gone: "it is gone",
};

const QUIET_BECAUSE = {
  lock_file: "lock file",
  generated: "generated",
  filtered: "filtered",
  merged: "merged",
  no_agent: "no live agent",
};

export const renderPosted = (result: ResultOf<typeof post>): string => `Posted as ${result.post.agent}.`;
export const renderRegistered = ({ agent }: ResultOf<typeof register>): string => `You are ${agent.name}.`;

export function renderLeft({ agent, released }: ResultOf<typeof leave>): string {
  const tasks = released.map(({ id }) => id).join(", ");
  return wrap(`${agent.name} has left${tasks && `, and given back ${tasks}`}.`);
}

export function renderSent({ recipients }: ResultOf<typeof send>): string {
  const reached = recipients.filter(({ delivered }) => delivered).map(({ name }) => name);
  const cautions = recipients.map(({ name, state, last_seen, delivered }) => {
    if (!delivered) return `${name} did not get it: its inbox is full.`;
    return (
      state !== "active" &&
      `${name} is idle: ${IDLE_BECAUSE[state]} (last seen ${formatAge(last_seen)}). Do not wait for an answer.`
    );
  });
  return lines(
    wrap(`Sent to ${reached.join(", ")}.`),
    ...cautions.map((caution) => caution && wrap(caution)),
  );
}

export function renderInbox({ messages, unread }: ResultOf<typeof inbox>): string {
  return sections(
    messages.length === 0 && "No messages.",
    ...messages.map(({ from, to, at, text }) =>
      lines(wrap(`From ${from} to ${to}, ${formatAge(at)}:`), quotation(text)),
    ),
    unread > 0 && `${plural(unread, "unread message")} left for \`waysign inbox\`.`,
  );
}

export function renderUnreserved(result: ResultOf<typeof unreserve>): string {
  const { ended } = result;
  return lines(
    wrap(ended.length > 0 ? `Ended: ${ended.join(", ")}` : "No reservation has ended."),
    renderReserved(result),
  );
}

export function renderReserved({ reservations }: ResultOf<typeof reserve>): string {
  if (reservations.length === 0) return "You have no reservations.";
  const columns = [
    { title: "RESERVED", shrinks: true, isName: true },
    { title: "BY", shrinks: true },
    { title: "FOR" },
  ];
  return table(
    columns,
    reservations.map(({ path, agent, task }) => [path, agent, task ?? "-"]),
  );
}

/** By their agents where they have any, since those are who must talk. */
export function sideNames({ worktrees, branches, agents, default_branch }: ConflictView): string[] {
  return worktrees.map((worktree, side) =>
    default_branch && side === 1
      ? `branch ${branches[side]}`
      : agents[side]?.join(", ") || basename(worktree),
  );
}

export function renderConflicts(conflicts: readonly ConflictView[]): string {
  if (conflicts.length === 0) return "No conflicts.";
  const columns = [
    ...["FILE", "BETWEEN", "AND"].map((title) => ({ title, shrinks: true, isName: true })),
    { title: "" },
  ];
  const rows = conflicts
    .toSorted((a, b) => Number(a.quiet !== null) - Number(b.quiet !== null))
    .map((conflict) => [
      conflict.path,
      ...sideNames(conflict),
      { text: conflict.quiet ? QUIET_BECAUSE[conflict.quiet] : "", colour: "dim" as const },
    ]);
  return table(columns, rows);
}

export function renderTimeline({ entries, more }: ResultOf<typeof timeline>): string {
  if (entries.length === 0) return "The timeline has no entry here.";
  const shown = table(
    [{ title: "WHEN", align: "right" }, { title: "AGENT" }, { title: "WHAT" }, { title: "", shrinks: true }],
    entries.map(({ at, agent, kind, text }) => [formatAge(at), agent, kind, text]),
  );
  return lines(shown, more && "There are older ones. Skip to them with --offset.");
}
