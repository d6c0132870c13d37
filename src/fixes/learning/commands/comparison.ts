// A command that failed, beside one that got past its error.

import type { Failure } from "../../../fingerprint/types.ts";
import type { Difference } from "../../../knowledge/change.ts";
import { isNeverKept } from "../unsafe.ts";
import { MESSAGE_FLAG, PRESENTATION } from "./line.ts";
import { SELECTS_BY_NAME } from "./passing-tests.ts";
import type { Wording } from "./wording.ts";
import { CHOOSES_PACKAGE, doesWork, hasWord, isFlag } from "./wording.ts";

export interface Comparison {
  failure: Failure;
  failed: Wording;
  failedIn: string;
  worked: Wording;
  workedIn: string;
  /** No other command has done work in between. */
  isNext: boolean;
}

/** The words that make the difference. */
export interface Changed extends Pick<Difference, "removed" | "added" | "folder"> {
  /** The change answers what the error names, so it does not matter whether a file was edited meanwhile. */
  answersError: boolean;
  /** Otherwise it may be other work that only looks related, and a second session has to agree. */
  isProven: boolean;
}

const OF_NO_CONSEQUENCE =
  /^(?:(?:TERM|\w*(?:COLOR|VERBOSE|DEBUG|TRACE|LOG_?LEVEL)\w*|\w+_LOG)=.*|time|g?timeout|nice|env|[\d.]+[smh]?)$/;

const REPEATS = /^--?count(?:=|$)/;

/** The variables and launchers that can change a command's result. */
export function essentialPrefix({ prefix }: Wording): string[] {
  return prefix.filter((word) => !OF_NO_CONSEQUENCE.test(word));
}

/** The choice of tests, and the values of flags that went, are no operands. */
export function lostOperands({ failed, worked }: Comparison): string[] {
  return failed.args.filter((arg, at) => {
    const flag = failed.args[at - 1] ?? "";
    const takesValue = isFlag(flag) && !flag.includes("=");
    const isValue =
      takesValue &&
      (SELECTS_BY_NAME.test(flag) ||
        MESSAGE_FLAG.test(flag) ||
        (!hasWord(worked.all, flag) && !/[/.]\w/.test(arg)));
    return !isFlag(arg) && arg !== "--" && !hasWord(worked.all, arg) && !isValue;
  });
}

/** Each with the new word behind it, which is its value. One that names a scratch file is the author's own business. */
export function addedFlags(comparison: Comparison): string[] {
  const { failure, failed, worked } = comparison;
  const fresh = worked.args.filter(
    (arg) => isFlag(arg) && !isIdleFlag(arg, comparison) && !hasWord(failed.all, arg),
  );
  // Where the error asks for a flag, any others are for the author's own work.
  const said = lastLineOf(failure);
  const asked = fresh.filter((flag) => said.includes(flag.replace(/=.*/, "")));
  const added = worked.args.flatMap((flag, at) => {
    if (!(asked.length > 0 ? asked : fresh).includes(flag)) return [];
    const next = worked.args[at + 1] ?? "-";
    const isValue =
      doesWork(worked) && !flag.includes("=") && /^[^-\s]\S*$/.test(next) && !failed.all.includes(next);
    const words = isValue ? [flag, next] : [flag];
    return isNeverKept(words.join(" ")) ? [] : words;
  });
  return [...new Set(added)];
}

/** How much a program prints is no change, unless printing is its job. Nor is a choice of tests, once they run. */
export function isIdleFlag(flag: string, { failure, worked }: Comparison): boolean {
  const findsScript = CHOOSES_PACKAGE.test(flag) && failure.category === "general";
  const isIdle = [PRESENTATION, MESSAGE_FLAG, SELECTS_BY_NAME, REPEATS].some((form) => form.test(flag));
  return doesWork(worked) && isIdle && !findsScript;
}

/** In words. A line of usage above it lists every flag. */
function lastLineOf({ excerpt }: Failure): string[] {
  return excerpt
    .trim()
    .replace(/^.*\n/s, "")
    .split(/[\s'"`:,=]+/);
}
