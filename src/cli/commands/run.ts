// `waysign run`. The command comes first: nothing that goes wrong here may keep it from running,
// or change how it ends.
import { WaysignError } from "../../base/errors.ts";
import { BOARD_WAIT_HURRIED_MS } from "../../base/limits.ts";
import { shellLine } from "../../base/text.ts";
import { type Heard, hearCommandResult, notRecorded } from "../../session/command-result.ts";
import { wakeDaemon, wakeRadar } from "../../sync/daemon/wake.ts";
import { callingAgent, heartbeatPeriodMs } from "../../workspace/identity.ts";
import { isCaptureDisabled, Workspace } from "../../workspace/workspace.ts";
import { type CliCommand, type Invocation, printJson } from "../command.ts";
import { flushed } from "../run/relay.ts";
import { dieBy } from "../run/signals.ts";
import { type Finished, runCommand } from "../run/spawn.ts";

const NOTHING_HEARD: Heard = { fingerprint: null, matches: [] };

async function execute({ arguments: [typed], caller, json }: Invocation): Promise<number> {
  const [program, ...args] = typed as string[];
  if (!program) {
    throw new WaysignError("bad_input", {
      message: "The command's name is empty.",
      next: "See `waysign run --help`.",
    });
  }
  const collect = !isCaptureDisabled(caller.env);
  const finishing = runCommand([program, ...args], { keepStdout: json, collect });
  const opening = collect && Workspace.open({ ...caller, boardWaitMs: BOARD_WAIT_HURRIED_MS });
  const heard = opening ? await watch(opening, shellLine([program, ...args]), finishing) : NOTHING_HEARD;

  const { exitCode, signal, endsMidLine } = await finishing;
  const { notice, ...found } = heard;
  if (notice) process.stderr.write(`${endsMidLine ? "\n" : ""}${notice}\n`);
  if (json) await printJson({ exit_code: exitCode, signal, ...found }).catch(() => {});
  await flushed(process.stderr);
  if (signal) dieBy(signal);
  return exitCode;
}

async function watch(
  opening: Promise<Workspace>,
  command: string,
  finishing: Promise<Finished>,
): Promise<Heard> {
  let workspace: Workspace | undefined;
  let heartbeats: NodeJS.Timeout | undefined;
  try {
    workspace = await opening;
    heartbeats = keepAlive(workspace);
    const { exitCode, output, wasInterrupted } = await finishing;
    if (wasInterrupted) return NOTHING_HEARD;
    return await hearCommandResult(workspace, { command, exitCode, output: output() });
  } catch (error) {
    return { ...NOTHING_HEARD, notice: notRecorded(error) };
  } finally {
    clearInterval(heartbeats);
    workspace?.close();
  }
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
