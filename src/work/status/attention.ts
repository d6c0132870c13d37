// The section of `status` for things that somebody should act on, such as an idle agent, a stale claim or a
// conflict.

import type { ResultOf } from "../../core/operations/operation.ts";
import { plural } from "../../core/text/text.ts";
import { formatAge, formatDuration } from "../../core/time/duration.ts";
import { sideNames } from "../radar/render.ts";
import type { SharingView } from "../sharing/views.ts";
import type { status } from "./operations.ts";

export type BoardStatus = ResultOf<typeof status>;

export type StatusAgent = BoardStatus["agents"][number];

/** All the items of one kind that need attention. */
export interface AttentionGroup {
  label: string;
  /** One line of text per item. */
  items: string[];
}

/** The daemon normally sends an event within seconds, so only one that is older than this counts as stuck. */
const UNSENT_STUCK_MS = 30_000;

export function attentionGroups({
  agents,
  tasks,
  conflicts,
  scanned_at: scannedAt,
  people,
  outbox,
  shared_tasks: sharing,
}: BoardStatus): AttentionGroup[] {
  const waiting = agents.filter(({ state, needs }) => state === "waiting" && !needs);
  const lapsed = agents.filter(
    ({ state, tasks: held }) => held.length > 0 && (state === "stale" || state === "gone"),
  );
  const blocked = tasks.filter((task) => task.status === "blocked");
  const renumbered = tasks.filter(({ filed_as, status: state }) => filed_as && state === "todo");
  // The radar rests while no agent is active, and a person may have resolved a conflict since.
  const isRadarOn = agents.some(({ state, machine }) => state === "active" && machine === null);
  const asOf = scannedAt && !isRadarOn ? `, as of ${formatAge(scannedAt)}` : "";
  const groups = [
    {
      label: "mail",
      items: people.map(({ name, unread }) => `${name}, a person, has ${plural(unread, "unread message")}`),
    },
    {
      label: "waiting",
      items: waiting.map(
        ({ name, last_seen }) =>
          `${name} has been idle for ${formatDuration(Date.now() - Date.parse(last_seen))}`,
      ),
    },
    {
      label: "stale",
      items: lapsed.map(
        ({ name, state, tasks: held, last_seen }) =>
          `${held.join(" ")} held by ${name}, ${state}, last seen ${formatAge(last_seen)}`,
      ),
    },
    {
      label: "blocked",
      items: blocked.map(
        ({ id, title, reason, blocked_agent: agent }) =>
          `${id} ${title}${agent ? ` (${agent})` : ""}: ${reason}`,
      ),
    },
    {
      label: "conflict",
      items: conflicts
        .filter(({ quiet }) => !quiet)
        .map((one) => `${one.path} between ${sideNames(one).join(" and ")}${asOf}`),
    },
    { label: "outbox", items: outboxItems(outbox) },
    { label: "team", items: sharing?.error ? [cutOffItem(sharing)] : [] },
    {
      label: "renumbered",
      items: renumbered.map(
        ({ id, filed_as }) => `${id} is ${filed_as} in its file: two clones used that number`,
      ),
    },
  ];
  return groups.filter(({ items }) => items.length > 0);
}

function cutOffItem({ synced_at, pending, error }: SharingView): string {
  const waiting = pending > 0 ? `, ${plural(pending, "change")} unsent` : "";
  return `tasks ${synced_at ? `as of ${formatAge(synced_at)}` : "not fetched"}${waiting}: ${error}`;
}

function outboxItems({ pending, set_aside, oldest, error }: BoardStatus["outbox"]): string[] {
  const isStuck = oldest !== null && (error !== null || Date.now() - Date.parse(oldest) > UNSENT_STUCK_MS);
  const cause =
    error?.code === "bound_elsewhere" ? "the settings name another knowledge base" : error?.message;
  return [
    isStuck &&
      `${plural(pending, "event")} unsent since ${formatAge(oldest)}: ${cause ?? "`waysign sync` sends them"}`,
    !isStuck && error && `no sync: ${cause}`,
    set_aside > 0 && `${plural(set_aside, "event")} set aside, which the knowledge base cannot accept`,
  ].filter((item) => typeof item === "string");
}
