// What happens when a shell command ends without a failure. The pass may end an episode, or be a step of its
// fix.

import type { Agent } from "../../../coord/agents/agent.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import type { CommandResult } from "../../fingerprint/types.ts";
import { lineContextOf, readShellLine } from "../../fixes/learning/commands/shell-line.ts";
import { mayLearnFrom } from "../../fixes/learning/episodes/open-episodes.ts";
import { learnFromCommand } from "../../fixes/learning/learn-from-command.ts";
import { agentContextOf } from "../../fixes/learning/live/worktree.ts";
import { isWorthExplaining } from "../../fixes/learning/record-findings.ts";
import { clearShownFor } from "../../work/shown-notices.ts";
import { allowsNotice } from "../notices/notice-choice.ts";
import { reasonRequest } from "../notices/notice-wording.ts";

/** Returns a request for the reason behind a fix, if this pass has produced one that took several tries. */
export async function handlePass(
  workspace: Workspace,
  agent: Agent,
  result: CommandResult & { command: string },
  beganAtMs: number | undefined,
): Promise<string | undefined> {
  const { board } = workspace;
  clearShownFor(board, agent, result.command);
  if (!mayLearnFrom(board, agent, result.command)) return undefined;
  const context = agentContextOf(workspace, agent);
  const ran = { ...result, cwd: result.cwd ?? workspace.caller.cwd };
  const steps = readShellLine(ran.command, lineContextOf(context, ran));
  const outcomes = await learnFromCommand(context, { ...ran, steps, beganAtMs });
  const hardWon = outcomes.find(isWorthExplaining)?.learned;
  return hardWon && allowsNotice(context, hardWon.sighting.failure) ? reasonRequest(hardWon) : undefined;
}
