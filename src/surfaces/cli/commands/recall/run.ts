import { WaysignError } from "../../../../core/errors.ts";
import { isCi } from "../../../../core/system/ci.ts";
import { shellLine } from "../../../../core/text/text.ts";
import { EMPTY_RESPONSE } from "../../../../recall/command-end/command-result.ts";
import { type CliCommand, type Invocation, printJson } from "../../command.ts";
import { withoutLogCommands, writeStepSummary } from "../../run/ci.ts";
import { flushed } from "../../run/relay.ts";
import { dieBy } from "../../run/signals.ts";
import { runCommand } from "../../run/spawn.ts";
import { isWatched, openWorkspace, watch } from "../../run/watch.ts";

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
  const outcome = opening
    ? await watch(opening, shellLine([program, ...args]), finishing, beganAtMs)
    : EMPTY_RESPONSE;

  const { exitCode, signal, endsMidLine } = await finishing;
  const { notice, ...found } = outcome;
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
