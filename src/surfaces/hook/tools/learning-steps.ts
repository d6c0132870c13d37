// The steps of learning that a hook takes while an episode is open. They are in a file of their own so that
// the hook can load them on demand: most of its calls need none of them.

import type { Agent } from "../../../../coord/agents/agent.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { unignoredPaths } from "../../../fixes/capture/ignored.ts";
import { saveBaseline, saveBeforeEdit } from "../../../fixes/learning/learn-from-command.ts";
import { agentContextOf } from "../../../fixes/learning/live/worktree.ts";
import { newFixNotice } from "../../../recall/notices/failure-notice.ts";

export function saveBaselineFor(workspace: Workspace, agent: Agent): Promise<void> {
  return saveBaseline(agentContextOf(workspace, agent));
}

export function newFixFor(workspace: Workspace, agent: Agent): string | undefined {
  return newFixNotice(agentContextOf(workspace, agent));
}

export function saveBeforeEditFor(
  workspace: Workspace,
  agent: Agent,
  paths: readonly string[],
): Promise<void> {
  return saveBeforeEdit(agentContextOf(workspace, agent), unignoredPaths(workspace, paths));
}
