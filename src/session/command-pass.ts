// A command that has shown no failure. It may end an episode, or be a step in one.
import type { Agent } from "../../coord/agents/agent.ts";
import { hasEpisodesIn } from "../learning/live/open-episodes.ts";
import { watchCommand } from "../learning/live/watch.ts";
import type { Report } from "../memory/capture/sighting.ts";
import { forgetTold } from "../memory/told.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { reasonRequest, wantsToHear } from "./failure-notice.ts";

export async function hearPass(
  workspace: Workspace,
  agent: Agent,
  report: Report & { command: string },
  beganAtMs: number | undefined,
): Promise<string | undefined> {
  const { board } = workspace;
  forgetTold(board, agent, report.command);
  if (!hasEpisodesIn(board, agent)) return undefined;
  const hardWon = await watchCommand(workspace, agent, { ...report, sighting: undefined, beganAtMs });
  return hardWon && wantsToHear(workspace, hardWon.sighting.failure.fingerprint)
    ? reasonRequest(hardWon)
    : undefined;
}
