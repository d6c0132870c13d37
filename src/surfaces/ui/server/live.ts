// The board as the page shows it, whenever it changes.
import { setTimeout as sleep } from "node:timers/promises";
import { mailHistory } from "../../../../coord/mail.ts";
import type { ErrorJson } from "../../../core/errors.ts";
import type { Context } from "../../../core/operations/context.ts";
import { explainFault } from "../../../core/workspace/faults.ts";
import { boardChanges } from "../../../core/workspace/watch.ts";
import type { Caller } from "../../../core/workspace/workspace.ts";
import { messageView } from "../../../work/mail/operations.ts";
import { concernsOf } from "../../../work/status/attention.ts";
import { readStatus } from "../../../work/status/operations.ts";
import { readTimeline } from "../../../work/timeline/operations.ts";
import { WATCH } from "../../limits.ts";
import { PAGE } from "../limits.ts";
import { asPerson, personIn } from "./person.ts";

export type Picture = Awaited<ReturnType<typeof pictureOf>>;
export type Frame = { picture: Picture } | { error: ErrorJson };

async function pictureOf(context: Context) {
  const { board, workspace } = context;
  const [status, person] = [await readStatus(context), personIn(workspace)];
  const own = status.agents.find(({ name }) => name === person?.name);
  return {
    ...status,
    /** Outside a repository, its name is only a made-up id. */
    project: workspace.repository ? status.project : null,
    agents: status.agents.filter((agent) => agent !== own),
    concerns: concernsOf(status),
    timeline: readTimeline(board, PAGE.timelineEntries),
    /** What the person has sent, and the answers. */
    mail: person ? mailHistory(board, person, PAGE.messages).map(messageView) : [],
    unread: own?.unread ?? 0,
    warnings: context.warnings,
  };
}

const failed = (fault: unknown): Frame => ({ error: explainFault(fault).toJSON() });

/** Sends a frame as JSON at once, and then each one that differs, until `signal` says stop. */
export async function sendFrames(
  caller: Caller,
  send: (json: string) => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  let last = "";
  async function sendIfNew(frame: Frame): Promise<void> {
    const json = JSON.stringify(frame);
    if (json !== last) await send(json);
    last = json;
  }
  async function watch({ board }: Context): Promise<void> {
    for await (const _ of boardChanges(board, () => WATCH.tickMs)) {
      if (signal.aborted) return;
      await sendIfNew({ picture: await asPerson(caller, pictureOf) });
      await sleep(PAGE.pauseMs);
    }
  }
  // Broken settings or a damaged board may be mended while the page is open.
  while (!signal.aborted) {
    await asPerson(caller, watch).catch(async (fault: unknown) => {
      await sendIfNew(failed(fault));
      await sleep(WATCH.tickMs);
    });
  }
}
