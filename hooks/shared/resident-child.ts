// The resident that a plugin keeps as its child, so that an event starts no process.

import { type ChildProcessByStdio, spawn } from "node:child_process";
import type { Socket } from "node:net";
import type { Readable, Writable } from "node:stream";
import { RESIDENT_TIMEOUT_MS, type ResidentFault } from "./contract.ts";

/** After this many children in a row have ended without an answer, none is started for a while. */
const FAILURES = { max: 2, pauseMs: 60_000 };
/** A child that has had no event for this long is ended, to free its memory. */
const IDLE_MS = 10 * 60_000;

/** A reply's line, or why there is none. */
export type ChildOutcome = { line: string } | ResidentFault;

export class ResidentChild {
  readonly #command: readonly [string, ...string[]];
  readonly #report: (fault: ResidentFault) => void;
  #child: ChildProcessByStdio<Writable, Readable, null> | undefined;
  #settle: ((outcome: ChildOutcome) => void) | undefined;
  #turn: Promise<unknown> = Promise.resolve();
  #idle: NodeJS.Timeout | undefined;
  #failures = 0;
  #failedAtMs = 0;

  /** `report` is not called for one child that is gone, since that is also how an outdated one makes way. */
  constructor(command: readonly [string, ...string[]], report: (fault: ResidentFault) => void) {
    this.#command = command;
    this.#report = report;
  }

  /** Sends one payload at a time, so that a reply's place says what it answers. It never rejects. */
  ask(json: string): Promise<ChildOutcome> {
    const outcome = this.#turn.then(() => this.#exchange(json)).catch((): ChildOutcome => "gone");
    this.#turn = outcome;
    return outcome;
  }

  async #exchange(json: string): Promise<ChildOutcome> {
    if (this.#failures >= FAILURES.max && Date.now() - this.#failedAtMs < FAILURES.pauseMs) return "gone";
    clearTimeout(this.#idle);
    this.#child ??= this.#start();
    // This timer is also what keeps the host's process alive until the reply.
    const timeout = setTimeout(() => this.#settle?.("hung"), RESIDENT_TIMEOUT_MS);
    const outcome = await new Promise<ChildOutcome>((resolve) => {
      this.#settle = resolve;
      this.#child?.stdin.write(`${json}\n`);
    });
    clearTimeout(timeout);
    if (typeof outcome === "object") {
      this.#failures = 0;
      this.#idle = setTimeout(() => this.#end((child) => child.stdin.end()), IDLE_MS);
      this.#idle.unref();
    } else {
      [this.#failures, this.#failedAtMs] = [this.#failures + 1, Date.now()];
      // If a hung child woke up later, it would mark mail as read that nobody waits for.
      this.#end((child) => child.kill("SIGKILL"));
      if (outcome === "hung" || this.#failures >= FAILURES.max) this.#report(outcome);
    }
    return outcome;
  }

  #start(): ChildProcessByStdio<Writable, Readable, null> {
    const [program, ...args] = this.#command;
    const child = spawn(program, args, { stdio: ["pipe", "pipe", "ignore"], windowsHide: true });
    const ended = (): void => {
      if (this.#child !== child) return;
      this.#child = undefined;
      this.#settle?.("gone");
    };
    let received = "";
    child.stdout.setEncoding("utf8").on("data", (text: string) => {
      received += text;
      if (!received.endsWith("\n") || this.#child !== child) return;
      this.#settle?.({ line: received });
      received = "";
    });
    child.on("error", ended).on("close", ended).unref();
    child.stdin.on("error", () => {});
    // Bun's pipes have no `unref`, and do not hold up its exit.
    for (const pipe of [child.stdin, child.stdout]) (pipe as Partial<Socket>).unref?.();
    return child;
  }

  #end(how: (child: ChildProcessByStdio<Writable, Readable, null>) => void): void {
    const child = this.#child;
    this.#child = undefined;
    if (child) how(child);
  }
}
