// What both demos share. Every line of output is a real command's.
import type { Env } from "../../core/files/paths.ts";
import { STOP_SIGNALS } from "../../core/system/stop-signals.ts";
import type { Progress } from "../../core/terminal/progress.ts";
import { type Call, Stage } from "./sandbox.ts";

export interface Audience {
  chapter(title: string): void;
  call(call: Call): void;
  progress: Progress;
}

export interface Play {
  stage: Stage;
  audience: Audience;
  /** Runs a command for the audience to see, with the output of `piped` on its standard input. */
  play(who: string, words: string[], expected?: number[], piped?: Call): Promise<Call>;
}

export type DemoResult = { calls: Omit<Call, "raw">[] } | { interruptedBy: NodeJS.Signals };

export async function runDemo(
  env: Env,
  audience: Audience,
  tell: (play: Play) => Promise<object>,
): Promise<DemoResult> {
  const cancel = new AbortController();
  const interrupt = (signal: NodeJS.Signals): void => cancel.abort(signal);
  for (const signal of STOP_SIGNALS) process.on(signal, interrupt);
  const stage = new Stage(env, cancel.signal);
  const calls: Omit<Call, "raw">[] = [];

  async function play(who: string, words: string[], expected?: number[], piped?: Call): Promise<Call> {
    const ran = await stage.run(who, words, expected, piped?.raw);
    const { raw, ...call } = {
      ...ran,
      command: piped ? `${piped.command} 2>&1 | ${ran.command}` : ran.command,
    };
    calls.push(call);
    audience.call({ ...call, raw });
    return ran;
  }

  try {
    return { ...(await tell({ stage, audience, play })), calls };
  } catch (error) {
    if (!cancel.signal.aborted) throw error;
    return { interruptedBy: cancel.signal.reason as NodeJS.Signals };
  } finally {
    audience.progress("Cleaning up");
    await stage.close();
    for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
  }
}

export function found({ command, output }: Call, pattern: RegExp): string {
  const text = pattern.exec(output)?.[0];
  if (text === undefined) throw new Error(`\`${command}\` did not print what the demo's next step needs`);
  return text;
}
