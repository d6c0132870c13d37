// Runs a demo's script in a sandbox, shows each command with its real output, and cleans up, also after
// Ctrl-C.
import type { Env } from "../../core/files/paths.ts";
import { STOP_SIGNALS } from "../../core/system/stop-signals.ts";
import type { Progress } from "../../core/terminal/progress.ts";
import { type DemoCall, DemoSandbox } from "./sandbox.ts";

export interface DemoOutput {
  chapter(title: string): void;
  call(call: DemoCall): void;
  progress: Progress;
}

export interface Demo {
  sandbox: DemoSandbox;
  output: DemoOutput;
  /** Runs a command and shows it. The output of `piped` becomes its standard input. */
  show(who: string, words: string[], expected?: number[], piped?: DemoCall): Promise<DemoCall>;
}

export type DemoResult = { calls: Omit<DemoCall, "raw">[] } | { interruptedBy: NodeJS.Signals };

export async function runDemo(
  env: Env,
  output: DemoOutput,
  script: (play: Demo) => Promise<object>,
): Promise<DemoResult> {
  const cancel = new AbortController();
  const interrupt = (signal: NodeJS.Signals): void => cancel.abort(signal);
  for (const signal of STOP_SIGNALS) process.on(signal, interrupt);
  const sandbox = new DemoSandbox(env, cancel.signal);
  const calls: Omit<DemoCall, "raw">[] = [];

  async function show(
    who: string,
    words: string[],
    expected?: number[],
    piped?: DemoCall,
  ): Promise<DemoCall> {
    const ran = await sandbox.run(who, words, expected, piped?.raw);
    const { raw, ...call } = {
      ...ran,
      command: piped ? `${piped.command} 2>&1 | ${ran.command}` : ran.command,
    };
    calls.push(call);
    output.call({ ...call, raw });
    return ran;
  }

  try {
    return { ...(await script({ sandbox, output, show })), calls };
  } catch (error) {
    if (!cancel.signal.aborted) throw error;
    return { interruptedBy: cancel.signal.reason as NodeJS.Signals };
  } finally {
    output.progress("Cleaning up");
    await sandbox.close();
    for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
  }
}

/** Takes from a command's output what the next step needs, such as a task's id. */
export function findInOutput({ command, output }: DemoCall, pattern: RegExp): string {
  const text = pattern.exec(output)?.[0];
  if (text === undefined) throw new Error(`\`${command}\` did not print what the demo's next step needs`);
  return text;
}
