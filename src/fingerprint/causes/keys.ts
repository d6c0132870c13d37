// Reading the causes of a failure that is analysed already. Every hook needs this, and none of the analysis.

import type { Cause, Failure } from "../types.ts";
import type { Missing } from "./missing.ts";

/** Each key under which a fix for these causes may be found. */
export function keysOf(causes: readonly Cause[] = []): string[] {
  return [
    ...new Set(
      causes.flatMap(({ key, broadKey, anyNameKey }) => [key, broadKey ?? [], anyNameKey ?? []].flat()),
    ),
  ];
}

/** Sorted. */
export function exactKeysOf({ causes = [] }: Failure): string[] {
  return [...new Set(causes.map(({ key }) => key))].sort();
}

export function sharesCause(one: Failure, other: Failure): boolean {
  return exactKeysOf(one).some((key) => exactKeysOf(other).includes(key));
}

export function missingOf({ causes = [] }: Failure): Missing[] {
  return causes.flatMap(({ missing }) => missing ?? []);
}

/** What is missing is no file, and so nothing that an edit could provide. */
export function lacksTool(failure: Failure): boolean {
  return missingOf(failure).some(({ what }) => what !== "file");
}
