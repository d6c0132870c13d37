import { constants } from "node:os";
import { isatty } from "node:tty";

const FORWARDED: NodeJS.Signals[] = [
  "SIGINT",
  "SIGQUIT",
  "SIGTERM",
  "SIGHUP",
  "SIGUSR1",
  "SIGUSR2",
  "SIGALRM",
];
const FROM_KEYBOARD: NodeJS.Signals[] = ["SIGINT", "SIGQUIT"];

export interface Forwarding {
  /** Whether somebody has told us to stop, in which case the command's end is no failure of its own. */
  wasInterrupted(): boolean;
  stop(): void;
}

export function forwardSignals(send: (signal: NodeJS.Signals) => void): Forwarding {
  const signals = FORWARDED.filter((signal) => signal in constants.signals);
  let interrupted = false;
  const forward = (signal: NodeJS.Signals): void => {
    interrupted ||= !signal.startsWith("SIGUSR");
    // A terminal signals the command itself, and many tools take a second Ctrl-C as "quit by force".
    if (!(FROM_KEYBOARD.includes(signal) && [0, 1, 2].some(isatty))) send(signal);
  };
  for (const signal of signals) process.on(signal, forward);
  return {
    wasInterrupted: () => interrupted,
    stop: () => {
      for (const signal of signals) process.off(signal, forward);
    },
  };
}

/** As a shell reports it. */
export function exitCodeFor(signal: NodeJS.Signals): number {
  return 128 + constants.signals[signal];
}

/** Ends this process as the command ended, so that a shell loop stops at Ctrl-C. */
export function dieBy(signal: NodeJS.Signals): void {
  if (signal !== "SIGKILL") {
    // Removing the last listener restores the default action, also for the signals that Node ignores.
    const listener = (): void => {};
    process.on(signal, listener).off(signal, listener);
  }
  process.kill(process.pid, signal);
}
