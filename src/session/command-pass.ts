// A command that has shown no failure. It may end an episode, or be a step in one.

import type { Agent } from "../../coord/agents/agent.ts";
import { isHardWon } from "../learning/lessons.ts";
import { contextOf } from "../learning/live/worktree.ts";
import { mayTeach } from "../learning/open-episodes.ts";
import { watchCommand } from "../learning/watch.ts";
import type { Report } from "../memory/capture/sighting.ts";
import { forgetTold } from "../memory/told.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { reasonRequest } from "./failure-notice.ts";
import { wantsToHear } from "./fix-choice.ts";

export async function hearPass(
  workspace: Workspace,
  agent: Agent,
  report: Report & { command: string },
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
  return hardWon && wantsToHear(context, hardWon.sighting.failure) ? reasonRequest(hardWon) : undefined;
}
