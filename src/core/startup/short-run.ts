// V8 compiles hot code a second time, with optimisation. In a process that ends after some milliseconds that
// never pays off, so it is turned off.
import { changeFlags, turnOff } from "./v8-flags.ts";

/**
 * The last V8 that is known to have these flags. V8 prints an error for an unknown one, so later versions
 * keep their defaults.
 */
const V8_MAJOR_MAX = 14;

/** With more input than this, optimised code wins. */
const SHORT_RUN_CHARS_MAX = 64 * 1024;

/** Call it in a process that exits once it has worked through `chars` characters. */
export function expectShortRun(chars = 0): void {
  if (chars > SHORT_RUN_CHARS_MAX || Number.parseInt(process.versions.v8, 10) > V8_MAJOR_MAX) return;
  changeFlags(
    // Analysing a failure runs some 200 regular expressions, a few times each. Compiling them straight to
    // unoptimised machine code is four times as fast as the default.
    ["--regexp-tier-up-ticks=0", "--regexp-tier-up-ticks=1"],
    turnOff("regexp-optimization"),
    turnOff("sparkplug"),
    turnOff("turbofan"),
    turnOff("parallel-scavenge"),
  );
}
