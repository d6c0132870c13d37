// `waysign run`. The command comes first: nothing that goes wrong here may keep it from running,
// or change how it ends.
import type { Agent } from "../../../coord/agents/agent.ts";
import { ifWritable } from "../../../coord/fault.ts";
import { WaysignError } from "../../base/errors.ts";
import { findRepository } from "../../base/git/repository.ts";
import { shellLine } from "../../base/text.ts";
import { saveBaseline } from "../../learning/live/watch.ts";
import { isIgnoredCommand } from "../../memory/capture/ignored.ts";
import type { Report } from "../../memory/capture/sighting.ts";
import { keepNotice } from "../../memory/notices.ts";
import { lines } from "../../render/text/layout.ts";
import {
  type Heard,
  hearCommandResult,
  type Listener,
  NOTHING_HEARD,
  notRecorded,
} from "../../session/command-result.ts";
import { newFixNotice } from "../../session/failure-notice.ts";
import { wakeDaemon, wakeRadar } from "../../sync/daemon/wake.ts";
import { baseOf } from "../../workspace/base.ts";
import { callingAgent, heartbeatPeriodMs } from "../../workspace/identity.ts";
import { isActive } from "../../workspace/switch.ts";
import { type Caller, Workspace } from "../../workspace/workspace.ts";
import { type CliCommand, type Invocation, printJson } from "../command.ts";
import { isCi, withoutLogCommands, writeStepSummary } from "../run/ci.ts";
import { flushed } from "../run/relay.ts";
import { dieBy } from "../run/signals.ts";
import { type Finished, runCommand } from "../run/spawn.ts";

async function execute({ arguments: [typed], caller, json }: Invocation): Promise<number> {
  const [program, ...args] = typed as string[];
  if (!program) {
    throw new WaysignError("bad_input", {
      message: "The command's name is empty.",
      next: "See `waysign run --help`.",
    });
  }
  const collect = isWatched(caller);
  const beganAtMs = Date.now();
  const finishing = runCommand([program, ...args], { keepStdout: json, collect });
  const opening = collect && openWorkspace(caller);
  const heard = opening
    ? await watch(opening, shellLine([program, ...args]), finishing, beganAtMs)
    : NOTHING_HEARD;

  const { exitCode, signal, endsMidLine } = await finishing;
  const { notice, ...found } = heard;
  const isInCi = isCi(caller.env);
  if (notice)
    process.stderr.write(`${endsMidLine ? "\n" : ""}${isInCi ? withoutLogCommands(notice) : notice}\n`);
  if (isInCi && found.fingerprint) writeStepSummary(caller.env, found.fingerprint, found.matches);
  if (json) await printJson({ exit_code: exitCode, signal, ...found }).catch(() => {});
  await flushed(process.stderr);
  if (signal) dieBy(signal);
  if (!isInCi) return exitCode;
  // A connection that still hangs must not keep the job waiting.
  await flushed(process.stdout);
  return process.exit(exitCode);
}

/** With the embedded database, a runner has nobody to pull from or to flush to. */
async function openWorkspace(caller: Caller): Promise<Workspace> {
  const workspace = await Workspace.open({ ...caller, isHurried: true });
  if (!isCi(caller.env) || baseOf(workspace).kind === "embedded") return workspace;
  workspace.close();
  return Workspace.open({ ...workspace.caller, hasNoDaemon: true });
}

function isWatched({ cwd, env }: Caller): boolean {
  try {
    return isActive(env, findRepository(cwd, env));
  } catch {
    // Opening the workspace meets the same fault, and reports it.
    return isActive(env, undefined);
  }
}

async function watch(
  opening: Promise<Workspace>,
  command: string,
  finishing: Promise<Finished>,
  beganAtMs: number,
): Promise<Heard> {
  let workspace: Workspace | undefined;
  let heartbeats: NodeJS.Timeout | undefined;
  try {
    workspace = await opening;
    heartbeats = keepAlive(workspace);
    const runner = workspace.caller.hasNoDaemon
      ? new (await import("../run/runner.ts")).RunnerSync(workspace)
      : undefined;
    const { exitCode, output, wasInterrupted } = await finishing;
    const { caller, config } = workspace;
    const isWanted =
      config.settings["capture.failures"] &&
      !isIgnoredCommand(config, workspace.repository?.worktree, command, caller.cwd);
    if (wasInterrupted || !isWanted) return NOTHING_HEARD;
    const report = { command, exitCode, output: output(), environment: caller.env };
    const heard = await hear(workspace, report, { beganAtMs, awaitPull: runner?.awaitPull });
    const unsent = await runner?.flush();
    return unsent ? { ...heard, notice: lines(heard.notice, unsent) } : heard;
  } catch (error) {
    return { ...NOTHING_HEARD, notice: notRecorded(error) };
  } finally {
    clearInterval(heartbeats);
    workspace?.close();
  }
}

async function hear(
  workspace: Workspace,
  report: Report & { command: string },
  listener: Pick<Listener, "beganAtMs" | "awaitPull">,
): Promise<Heard> {
  let found: Agent | undefined;
  function agent(): Agent {
    found ??= callingAgent(workspace);
    return found;
  }
  const heard = await hearCommandResult(workspace, report, { ...listener, agent, offersCapture: true });
  let { notice } = heard;
  ifWritable(() => {
    const caller = agent();
    // No hook may follow, so the state to compare with is saved at once.
    saveBaseline(workspace, caller);
    notice ??= newFixNotice(workspace, caller);
    if (notice) keepNotice(workspace.board, caller, "run", notice);
  });
  return { ...heard, notice };
}

/** An agent in a long build keeps its claims, and the fixes on its board are fresh when the build fails. */
function keepAlive(workspace: Workspace): NodeJS.Timeout {
  const beat = (): void => {
    try {
      callingAgent(workspace);
      wakeDaemon(workspace);
      wakeRadar(workspace);
    } catch {
      // If it lasts, it is reported when the command has ended.
    }
  };
  beat();
  return setInterval(beat, heartbeatPeriodMs(workspace));
}

export const commands: CliCommand[] = [
  {
    name: "run",
    summary: "Run a command, record its failure, and show a known fix.",
    example: "run -- npm test",
    declare: (command) =>
      command
        .usage("[options] -- <command...>")
        .argument("<command...>", "The program and its arguments. No shell reads them")
        .passThroughOptions(),
    execute,
  },
];
