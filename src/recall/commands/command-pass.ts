// A command that has shown no failure. It may end an episode, or be a step in one.

import type { Agent } from "../../../coord/agents/agent.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import type { CommandResult } from "../../fingerprint/types.ts";
import { forgetTold } from "../../fixes/board-copy/told.ts";
import { mayTeach } from "../../fixes/learning/episodes/open-episodes.ts";
import { isHardWon } from "../../fixes/learning/lessons.ts";
import { contextOf } from "../../fixes/learning/live/worktree.ts";
import { watchCommand } from "../../fixes/learning/watch.ts";
import { allowsNotice } from "../notices/notice-choice.ts";
import { reasonRequest } from "../notices/notice-wording.ts";

export async function handlePass(
  workspace: Workspace,
  agent: Agent,
  report: CommandResult & { command: string },
  beganAtMs: number | undefined,
): Promise<string | undefined> {
  const { board } = workspace;
  forgetTold(board, agent, report.command);
  if (!mayTeach(board, agent, report.command)) return undefined;
  const context = contextOf(workspace, agent);
  const taken = await watchCommand(context, {
    ...report,
    cwd: report.cwd ?? workspace.caller.cwd,
    beganAtMs,
  });
  const hardWon = taken.find(isHardWon)?.learned;
  return hardWon && allowsNotice(context, hardWon.sighting.failure) ? reasonRequest(hardWon) : undefined;
}
