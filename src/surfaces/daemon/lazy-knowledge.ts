// Opens the daemon's knowledge base on first use. The embedded database takes 300 MB of memory, which a
// daemon that only runs the radar does not need.
import { messageOf } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import { embeddedFolder, knowledgeLocationOf } from "../../core/workspace/knowledge-location.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { openRemote } from "../../knowledge/connect.ts";
import type { DaemonState } from "../../knowledge/daemon/paths.ts";
import type { OpenKnowledge } from "../../knowledge/knowledge.ts";
import { sqlKnowledge } from "../../knowledge/sql-knowledge.ts";

export interface LazyKnowledge {
  open(): Promise<OpenKnowledge>;
  /** Whether `open` has been called. */
  isWanted(): boolean;
  close(): Promise<void>;
}

export function openLazily(
  workspace: Workspace,
  log: Log,
  publishState: (state: DaemonState["store"]) => void,
): LazyKnowledge {
  let opening: Promise<OpenKnowledge> | undefined;

  async function open(): Promise<OpenKnowledge> {
    const location = knowledgeLocationOf(workspace);
    if (location.kind !== "embedded")
      return openRemote(workspace, location).finally(() => publishState("open"));
    // Starting PGlite blocks this thread for seconds. The state tells callers that the daemon has not hung.
    publishState("opening");
    const { openEmbedded } = await import("../../knowledge/drivers/embedded.ts");
    const knowledge = sqlKnowledge(openEmbedded(embeddedFolder(workspace.folders)));
    // If this fails, each later call tries again and gets the error itself.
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
