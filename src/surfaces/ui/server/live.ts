// Streams the board to the page: a full snapshot at first, and another whenever the board changes.

import { setTimeout as sleep } from "node:timers/promises";
import { mailHistory, unreadCount } from "../../../../coord/mail.ts";
import { logGrowth } from "../../../../coord/tasks/log.ts";
import type { ErrorJson } from "../../../core/errors.ts";
import { derivedId } from "../../../core/hash.ts";
import type { Context } from "../../../core/operations/context.ts";
import { explainFault } from "../../../core/workspace/faults.ts";
import { boardChanges } from "../../../core/workspace/watch.ts";
import { attentionGroups } from "../../../work/status/attention.ts";
import { needyAgents } from "../../../work/status/needs.ts";
import { readStatus } from "../../../work/status/operations.ts";
import { readTimeline } from "../../../work/timeline/operations.ts";
import { WATCH } from "../../limits.ts";
import { PAGE } from "../limits.ts";
import type { PageOrigin } from "./origin.ts";
import { asPerson, personIn } from "./person.ts";

const VERSION_DIGITS = 12;

export type BoardSnapshot = Awaited<ReturnType<typeof readSnapshot>>;
/** One message of the stream. The key `picture` holds the snapshot. */
export type LiveFrame = { picture: BoardSnapshot } | { error: ErrorJson };

async function readSnapshot(origin: PageOrigin, context: Context) {
  const { board, workspace } = context;
  const [{ tasks, feed: _, ...status }, person] = [await readStatus(context), personIn(workspace)];
  const isOther = ({ name }: { name: string }): boolean => name !== person?.name;
  const mail = (box: "sent" | "received") =>
    person ? mailHistory(board, person, { box, limit: PAGE.messages }).flat() : [];
  const sent = mail("sent");
  return {
    ...status,
    /** Outside a repository the project's name is only a generated id, so it is not shown. */
    project: workspace.repository ? status.project_title : null,
    agents: status.agents.filter(isOther),
    /** The held and the blocked tasks. The columns load the others, of which there may be thousands. */
    tasks: tasks.filter(({ status }) => status !== "todo"),
    needs: needyAgents(status.agents).map(({ name, needs }) => {
      const answer = sent.find(
        ({ to, atMs, readAtMs }) => to === name && !readAtMs && atMs >= Date.parse(needs.since),
      );
      return { name, ...needs, unread_answer: answer?.text ?? null };
    }),
    concerns: attentionGroups({ ...status, tasks, feed: [], people: status.people.filter(isOther) }),
    timeline: readTimeline(board, PAGE.timelineEntries),
    unread: person ? unreadCount(board, person.id) : 0,
    /** A view that loads tasks or mail by itself does so again when their version changes. */
    versions: {
      tasks: derivedId(VERSION_DIGITS, JSON.stringify([logGrowth(board), tasks])),
      mail: derivedId(
        VERSION_DIGITS,
        JSON.stringify([sent, mail("received"), status.agents.map(({ state }) => state)]),
      ),
    },
    warnings: [...origin.noteOn(workspace), ...context.warnings],
  };
}

const failed = (fault: unknown): LiveFrame => ({ error: explainFault(fault).toJSON() });

/** Sends a frame as JSON at once, and then each one that differs from the last, until `signal` is aborted. */
export async function sendFrames(
  origin: PageOrigin,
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
      await sendIfNew({ picture: await asPerson(origin, (context) => readSnapshot(origin, context)) });
      await sleep(PAGE.pauseMs);
    }
  }
  // After an error, keep trying: broken settings or a damaged board may be repaired while the page is open.
  while (!signal.aborted) {
    await asPerson(origin, watch).catch(async (fault: unknown) => {
      await sendIfNew(failed(fault));
      await sleep(WATCH.tickMs);
    });
  }
}
