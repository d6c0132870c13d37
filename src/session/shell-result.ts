// The end of a command that a hook has seen. Most succeed, and for those the failure pipeline is not even loaded.
import type { Agent } from "../../coord/agents/agent.ts";
import { plainlySucceeded } from "../failure/classification/classify.ts";
import { roleOf } from "../failure/classification/programs.ts";
import { parseCommand, type Step } from "../failure/classification/shell.ts";
import { hasNotice, NOT_RECORDED } from "../failure/cleaning/notices.ts";
import { hasEpisodesIn } from "../learning/live/open-episodes.ts";
import { hasMetSince } from "../memory/encounters.ts";
import type { Report } from "../memory/sighting.ts";
import { forgetTold } from "../memory/told.ts";
import type { Workspace } from "../workspace/workspace.ts";

const OWN_PROGRAM = /^waysign(-hook)?(\.cjs)?$/;
const UNDER_RUN = /\bwaysign(?:\.cjs)?["']? +run\b/;
/** These print stored errors, which are nobody's failure now. */
const QUOTING = ["recall", "search", "show", "list", "explain", "notices", "demo"];
const RELAYING = ["inbox", "status", "task", "claim"];
const REFUSAL_IN_JSON = /^\{"error":\{"code":/m;

/** `beganAtMs` is when the host started the command, if that was heard. */
export async function hearShellResult(
  workspace: Workspace,
  agent: Agent,
  report: Report & { command: string },
  beganAtMs: number | undefined,
): Promise<string | undefined> {
  const { command, output, exitCode, hidesExit } = report;
  const steps = parseCommand(command);
  if (!hidesExit && plainlySucceeded(steps, exitCode)) {
    if (hasEpisodesIn(workspace.board, agent))
      return (await import("./command-pass.ts")).hearPass(workspace, agent, report, beganAtMs);
    forgetTold(workspace.board, agent, command);
    return undefined;
  }
  // In a sandbox `run` cannot write the board, and the hook can.
  const isLeftToHook = output.includes(NOT_RECORDED);
  const wasRecorded =
    UNDER_RUN.test(command) &&
    (beganAtMs === undefined || hasNotice(output) || hasMetSince(workspace.board, agent, beganAtMs));
  if (!isLeftToHook && (wasRecorded || isOwnDoing(steps, report))) return undefined;

  const { hearCommandResult } = await import("./command-result.ts");
  const listener = {
    agent: () => agent,
    beganAtMs,
    mayHoldRun: true,
    offersCapture: workspace.config.settings["notices.new_failures"],
  };
  const { fingerprint, notice } = await hearCommandResult(workspace, report, listener);
  const wasShown = isLeftToHook && output.includes(`known failure ${fingerprint}`);
  return wasShown ? undefined : notice;
}

/** In `waysign post "done" && npm test` the failure may still be the project's. */
function isOwnDoing(steps: readonly Step[], { output, exitCode }: Report): boolean {
  const isOwn = ({ program }: Step): boolean => OWN_PROGRAM.test(program);
  const own = steps.filter(isOwn);
  if (own.length === 0) return false;
  const hasOtherWork = steps.some((step) => !isOwn(step) && roleOf(step) === "works");
  // Where only the output can tell, a message or a post could pass for an error.
  const mayQuoteErrors = own.some(
    ({ args: [word = ""] }) => QUOTING.includes(word) || (exitCode === 0 && RELAYING.includes(word)),
  );
  return !hasOtherWork || mayQuoteErrors || hasNotice(output) || REFUSAL_IN_JSON.test(output);
}
