// V8's defaults suit a busy server. These suit a process that ends after some milliseconds, or one that mostly waits.
import { changeFlags, type FlagChange, turnOff, turnOn } from "./v8-flags.ts";

/**
 * The last V8 that is known to have these flags. V8 prints an error for an unknown one, so later versions
 * keep their defaults.
 */
const V8_MAJOR_MAX = 14;
/** Node 24 has this V8, and with it a second optimising compiler. */
const MAGLEV_SINCE_V8_MAJOR = 13;
const V8_MAJOR = Number.parseInt(process.versions.v8, 10);
const hasFlags = V8_MAJOR <= V8_MAJOR_MAX;

/** With more input than this, optimised code wins. */
const SHORT_RUN_CHARS_MAX = 64 * 1024;

/**
 * Call it in a process that exits once it has worked through `chars` characters. V8 compiles hot code a second
 * time, with optimisation, which never pays off there.
 */
export function expectShortRun(chars = 0): void {
  if (chars > SHORT_RUN_CHARS_MAX || !hasFlags) return;
  changeFlags(
    // Analysing a failure runs some 200 regular expressions, a few times each. Compiling them straight to
    // unoptimised machine code is four times as fast as the default.
    ["--regexp-tier-up-ticks=0", "--regexp-tier-up-ticks=1"],
    turnOff("regexp-optimization"),
    turnOff("sparkplug"),
    ...withoutOptimisers(),
    turnOff("parallel-scavenge"),
  );
}

/**
 * Call it in a process of which each session has one. It halves the memory that many small calls leave behind,
 * and adds about a millisecond to a call.
 */
export function expectLongWait(): void {
  if (!hasFlags) return;
  changeFlags(
    ["--semi-space-growth-factor=1", "--semi-space-growth-factor=2"],
    turnOn("optimize-for-size"),
    ...withoutOptimisers(),
  );
}

/** Maglev is left alone where it is off by default, since undoing the change would turn it on. */
function withoutOptimisers(): FlagChange[] {
  const hasMaglev = V8_MAJOR >= MAGLEV_SINCE_V8_MAJOR;
  return [turnOff("turbofan"), ...(hasMaglev ? [turnOff("maglev")] : [])];
}
