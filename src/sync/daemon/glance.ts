// The knowledge base for a caller that may not wait: only through a daemon that is up, and only for a moment.
import { messageOf, WaysignError } from "../../base/errors.ts";
import type { Reach } from "../../knowledge/knowledge.ts";
import { addressOf, baseOf } from "../../workspace/base.ts";
import { senderOf } from "../../workspace/sender.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { syncState } from "../state.ts";
import { runningDaemon } from "./control.ts";
import { daemonPlace } from "./place.ts";

/** It starts nothing, and every failure is "unavailable". */
export async function glance(workspace: Workspace): Promise<Reach> {
  const state = syncState.read(workspace.board);
  const base = baseOf(workspace);
  const daemon = runningDaemon(daemonPlace(workspace, base));
  if (!state?.projectId || state.address !== addressOf(workspace, base))
    throw noGlance("this board has not synced with it");
  if (!daemon?.socket || daemon.store !== "open") throw noGlance("its daemon is not up");

  const { remoteKnowledge } = await import("../../knowledge/remote/calls.ts");
  const { socketSender } = await import("../../knowledge/remote/send.ts");
  const send = socketSender(daemon.socket);
  const knowledge = remoteKnowledge(<Answer>(path: string, body: unknown) =>
    send<Answer>(path, body, workspace.config.settings["hooks.search_deadline"]).catch((error: unknown) =>
      Promise.reject(noGlance(messageOf(error))),
    ),
  );
  return { knowledge, projectId: state.projectId, machineId: senderOf(workspace).machineId };
}

function noGlance(why: string): WaysignError {
  return new WaysignError("knowledge_unavailable", {
    message: `The knowledge base was not asked: ${why}.`,
    next: "`waysign recall` waits for it.",
  });
}
