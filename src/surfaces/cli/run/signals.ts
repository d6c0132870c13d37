import { spawn } from "node:child_process";
import { constants } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";

const FORWARDED: NodeJS.Signals[] = [
  "SIGINT",
  "SIGQUIT",
  "SIGTERM",
  "SIGHUP",
  "SIGUSR1",
  "SIGUSR2",
  "SIGALRM",
];
/**
 * How long to wait for the same signal to reach the group. `timeout` and others signal us first, and our
 * process group a moment later.
 */
const GROUP_SIGNAL_LAG_MS = 20;

export interface Forwarding {
  /** Whether somebody has told us to stop, in which case the command's end is no failure of its own. */
  wasInterrupted(): boolean;
  stop(): void;
}

/**
 * Passes on a signal that was sent to us alone. One that was sent to the whole process group, as by
 * Ctrl-C, has reached the command already, and many tools take a second one as "quit by force".
 */
export function forwardSignals(send: (signal: NodeJS.Signals) => void): Forwarding {
  const signals = FORWARDED.filter((signal) => signal in constants.signals);
  let probe = startGroupProbe();
  let interrupted = false;
  let isStopped = false;

  async function forward(signal: NodeJS.Signals): Promise<void> {
    interrupted ||= !signal.startsWith("SIGUSR");
    const asked = probe;
    await sleep(GROUP_SIGNAL_LAG_MS);
    if (!(await asked.wasSignalled())) send(signal);
    else if (probe === asked && !isStopped) probe = startGroupProbe();
  }

  for (const signal of signals) process.on(signal, forward);
  return {
    wasInterrupted: () => interrupted,
    stop() {
      isStopped = true;
      probe.dismiss();
      for (const signal of signals) process.off(signal, forward);
    },
  };
}

/**
 * Node does not say whether a signal was sent to us alone or to our whole process group. So a shell in the
 * group serves as a probe: it echoes a line on request, and exits on any signal. If it no longer answers, the
 * group was signalled.
 */
function startGroupProbe(): { wasSignalled(): Promise<boolean>; dismiss(): void } {
  const names = FORWARDED.map((signal) => signal.slice("SIG".length)).join(" ");
  const shell = spawn("/bin/sh", ["-c", `trap exit ${names}; while read -r _; do echo; done`], {
    stdio: ["pipe", "pipe", "ignore"],
  });
  shell.stdin.on("error", () => {});
  // Without a shell, as on Windows, every signal is passed on.
  const ended = new Promise<boolean>((resolve) =>
    shell.on("exit", () => resolve(true)).on("error", () => resolve(false)),
  );
  return {
    wasSignalled() {
      const answered = new Promise<boolean>((resolve) => shell.stdout.once("data", () => resolve(false)));
      shell.stdin.write("\n");
      return Promise.race([ended, answered]);
    },
    dismiss: () => shell.stdin.end(),
  };
}

/** The exit code that a shell reports for a process that a signal has killed. */
export function exitCodeFor(signal: NodeJS.Signals): number {
  return 128 + constants.signals[signal];
}

/**
 * Kills this process with the signal that killed the command, so that a shell loop around `run` stops at
 * Ctrl-C.
 */
export function dieBy(signal: NodeJS.Signals): void {
  if (signal !== "SIGKILL") {
    // Removing the last listener restores the default action, also for the signals that Node ignores.
    const listener = (): void => {};
    process.on(signal, listener).off(signal, listener);
  }
  process.kill(process.pid, signal);
}
