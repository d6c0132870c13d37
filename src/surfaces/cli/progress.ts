import type { Reporter } from "../../core/operations/context.ts";
import { quotation, wrap } from "../../core/terminal/layout.ts";
import { COLUMNS, truncate } from "../../core/terminal/width.ts";

/** Progress is shown only once work has taken this long. */
const QUIET_MS = 1000;
const REDRAW_MS = 100;
/**
 * The least time between messages without a terminal, where each one is a line in a log or in an agent's
 * context.
 */
const LINE_INTERVAL_MS = 3000;
const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const ERASE_LINE = "\r\x1b[K";

/** Progress, warnings and questions, on standard error. */
export class TerminalReporter implements Reporter {
  #message = "";
  #startedMs = 0;
  #shown: { message: string; atMs: number } | undefined;
  #timer: NodeJS.Timeout | undefined;

  readonly progress = (message: string): void => {
    this.#message = message;
    if (!this.#timer) {
      this.#startedMs = performance.now();
      this.#timer = setInterval(() => this.#draw(), REDRAW_MS).unref();
    }
    // Drawn here too, since synchronous work gives the timer no turn.
    this.#draw();
  };

  readonly warn = (message: string): void => {
    this.clear();
    process.stderr.write(`${wrap(`waysign: ${message}`)}\n`);
  };

  async confirm(question: string, subject: string): Promise<boolean | undefined> {
    if (!process.stdin.isTTY || !process.stderr.isTTY) return undefined;
    this.clear();
    const { createInterface } = await import("node:readline/promises");
    const terminal = createInterface({ input: process.stdin, output: process.stderr });
    process.stderr.write(`${quotation(subject)}\n`);
    const answer = await new Promise<string>((resolve) => {
      terminal.once("close", () => resolve(""));
      terminal.question(`${question} [y/N] `).then(resolve, () => resolve(""));
    });
    terminal.close();
    return /^y(es)?$/i.test(answer.trim());
  }

  clear(): void {
    clearInterval(this.#timer);
    if (this.#shown && canRedraw()) process.stderr.write(ERASE_LINE);
    this.#timer = undefined;
    this.#shown = undefined;
  }

  #draw(): void {
    const nowMs = performance.now();
    const elapsedMs = nowMs - this.#startedMs;
    const sinceShownMs = nowMs - (this.#shown?.atMs ?? Number.NEGATIVE_INFINITY);
    if (elapsedMs < QUIET_MS || sinceShownMs < REDRAW_MS / 2) return;
    if (canRedraw()) {
      const frame = SPINNER[Math.floor(elapsedMs / REDRAW_MS) % SPINNER.length];
      const line = `${frame} ${this.#message} ${Math.floor(elapsedMs / 1000)}s`;
      process.stderr.write(ERASE_LINE + truncate(line, (process.stderr.columns || COLUMNS) - 1));
    } else {
      if (this.#shown?.message === this.#message || sinceShownMs < LINE_INTERVAL_MS) return;
      process.stderr.write(`${this.#message}…\n`);
    }
    this.#shown = { message: this.#message, atMs: nowMs };
  }
}

function canRedraw(): boolean {
  return process.stderr.isTTY && process.env.TERM !== "dumb";
}
