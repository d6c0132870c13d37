// Streams the board to the page: a full snapshot at first, and another whenever the board changes.

import { setTimeout as sleep } from "node:timers/promises";
import { mailHistory, unreadCount } from "../../../../coord/mail.ts";
import type { ErrorJson } from "../../../core/errors.ts";
import type { Context } from "../../../core/operations/context.ts";
import { explainFault } from "../../../core/workspace/faults.ts";
import { boardChanges } from "../../../core/workspace/watch.ts";
import type { Caller } from "../../../core/workspace/workspace.ts";
import { messageView } from "../../../work/mail/views.ts";
import { attentionGroups } from "../../../work/status/attention.ts";
import { needyAgents } from "../../../work/status/needs.ts";
import { readStatus } from "../../../work/status/operations.ts";
import { readTimeline } from "../../../work/timeline/operations.ts";
import { WATCH } from "../../limits.ts";
import { PAGE } from "../limits.ts";
import { asPerson, personIn } from "./person.ts";

export type BoardSnapshot = Awaited<ReturnType<typeof readSnapshot>>;
/** One message of the stream. The key `picture` holds the snapshot. */
export type LiveFrame = { picture: BoardSnapshot } | { error: ErrorJson };

async function readSnapshot(context: Context) {
  const { board, workspace } = context;
  const [status, person] = [await readStatus(context), personIn(workspace)];
  const isOther = ({ name }: { name: string }): boolean => name !== person?.name;
  const needs = needyAgents(status.agents).map(({ name, needs }) => `${name} (${needs.kind}): ${needs.text}`);
  return {
    ...status,
    /** Outside a repository the project's name is only a generated id, so it is not shown. */
    project: workspace.repository ? status.project : null,
    agents: status.agents.filter(isOther),
    concerns: [
      ...(needs.length > 0 ? [{ label: "needs you", items: needs }] : []),
      ...attentionGroups({ ...status, people: status.people.filter(isOther) }),
    ],
    timeline: readTimeline(board, PAGE.timelineEntries),
    /** The mail that the person has sent and received. */
    mail: person ? mailHistory(board, person, PAGE.messages).map(messageView) : [],
    unread: person ? unreadCount(board, person.id) : 0,
    warnings: context.warnings,
  };
}

const failed = (fault: unknown): LiveFrame => ({ error: explainFault(fault).toJSON() });

/** Sends a frame as JSON at once, and then each one that differs from the last, until `signal` is aborted. */
export async function sendFrames(
  caller: Caller,
  send: (json: string) => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  let last = "";
  async function sendIfNew(frame: LiveFrame): Promise<void> {
    const json = JSON.stringify(frame);
    if (json !== last) await send(json);
    last = json;
  }
  async function watch({ board }: Context): Promise<void> {
    for await (const _ of boardChanges(board, () => WATCH.tickMs)) {
      if (signal.aborted) return;
      await sendIfNew({ picture: await asPerson(caller, readSnapshot) });
      await sleep(PAGE.pauseMs);
    }
  }
  // After an error, keep trying: broken settings or a damaged board may be repaired while the page is open.
  while (!signal.aborted) {
    await asPerson(caller, watch).catch(async (fault: unknown) => {
      await sendIfNew(failed(fault));
      await sleep(WATCH.tickMs);
    });
  }
}
