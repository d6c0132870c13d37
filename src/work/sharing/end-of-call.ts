// What every command does for the team's list before it answers. A container may have no daemon, and may be gone
// a moment later.

import type { Agent } from "../../../coord/agents/agent.ts";
import { markRead, unreadClaimNotices } from "../../../coord/mail.ts";
import { membershipOf } from "../../../coord/membership.ts";
import { notifyIfCutOff } from "../../../coord/sharing/cut-off.ts";
import { unsentCount } from "../../../coord/sharing/outgoing.ts";
import { plural } from "../../core/text/text.ts";
import type { KnowledgeContext } from "../../knowledge/context.ts";
import { hasNews, isRenewalOverdue } from "./due.ts";
import { sharedList } from "./shared-list.ts";

/** Sends what the call has left for the list, and renews the lease if nothing else does. */
export async function reportToList(context: KnowledgeContext): Promise<void> {
  const { board } = context;
  const before = membershipOf(board);
  if (!before) return;
  const hasFailedInCall = (before.failure?.atMs ?? 0) >= context.startedAtMs;
  const isDue = !hasFailedInCall && (isRenewalOverdue(board, before) || hasNews(board, before));
  const failure = isDue ? await sharedList(context).send() : before.failure;
  const why = failure?.message ?? (membershipOf(board)?.isReadOnly && "This token only reads.");
  if (failure) notifyIfCutOff(board);
  // Only a call that has itself left something is warned, or an outage would add this to every answer.
  const unsent = why && unsentCount(board, context.startedAtMs) > 0 ? unsentCount(board) : 0;
  if (unsent > 0)
    context.warn(
      `The team's list has yet to get ${plural(unsent, "change")} from this board. ${why} \`waysign sync\` tries again.`,
    );
}

/** An agent without hooks would otherwise hear of a lost claim only when it next reads its mail. */
export function warnOfClaims(context: KnowledgeContext, agent: Agent): void {
  const notices = unreadClaimNotices(context.board, agent);
  for (const { text } of notices) context.warn(text);
  if (notices.length > 0) context.afterDelivery(() => markRead(context.board, notices));
}
