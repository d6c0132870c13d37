// The daemon's knowledge base. The embedded one takes 300 MB, so a daemon that only runs the radar leaves it shut.
import { messageOf } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import { embeddedFolder, knowledgeLocationOf } from "../../core/workspace/knowledge-location.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { openRemote } from "../../knowledge/connect.ts";
import type { DaemonNote } from "../../knowledge/daemon/paths.ts";
import type { OpenKnowledge } from "../../knowledge/knowledge.ts";
import { sqlKnowledge } from "../../knowledge/sql-knowledge.ts";

export interface LazyKnowledge {
  open(): Promise<OpenKnowledge>;
  /** Somebody has asked for it. */
  isWanted(): boolean;
  close(): Promise<void>;
}

export function openLazily(
  workspace: Workspace,
  log: Log,
  publishState: (state: DaemonNote["store"]) => void,
): LazyKnowledge {
  let opening: Promise<OpenKnowledge> | undefined;

  async function open(): Promise<OpenKnowledge> {
    const location = knowledgeLocationOf(workspace);
    if (location.kind !== "embedded")
      return openRemote(workspace, location).finally(() => publishState("open"));
    // Starting blocks this thread for seconds, and callers must not take that for a hang.
    publishState("opening");
    const { openEmbedded } = await import("../../knowledge/drivers/embedded.ts");
    const knowledge = sqlKnowledge(openEmbedded(embeddedFolder(workspace.folders)));
    // If it fails, each call tries again and is told why.
    await knowledge.migrate({}).catch((error: unknown) => log(messageOf(error)));
    publishState("open");
    return knowledge;
  }

  return {
    open() {
      opening ??= open();
      return opening;
    },
    isWanted: () => opening !== undefined,
    close: async () => (await opening)?.close(),
  };
}
