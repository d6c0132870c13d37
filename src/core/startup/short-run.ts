// V8 compiles what runs often a second time, and with more care. In a call of some milliseconds that never pays back.
import { changeFlags, turnOff } from "./v8-flags.ts";

/** V8 complains aloud of a flag that it does not know, so a later one keeps its defaults. */
const V8_MAJOR_MAX = 14;

/** On more text than this, the careful code wins. */
const SHORT_RUN_CHARS_MAX = 64 * 1024;

/** For a process that ends once it has worked through this much text. */
export function expectShortRun(chars = 0): void {
  if (chars > SHORT_RUN_CHARS_MAX || Number.parseInt(process.versions.v8, 10) > V8_MAJOR_MAX) return;
  changeFlags(
    // A failure runs some 200 regular expressions, a few times each. Straight to plain machine code is four times as fast.
    ["--regexp-tier-up-ticks=0", "--regexp-tier-up-ticks=1"],
    turnOff("regexp-optimization"),
    turnOff("sparkplug"),
    turnOff("turbofan"),
    turnOff("parallel-scavenge"),
  );
}
