// Accessors for the causes of a failure that is already analysed. They have their own file because every hook
// needs them, and should not have to load the analysis.

import type { Cause, Failure, MissingThing } from "../types.ts";

/** Each key under which a fix for these causes may be found. */
export function keysOf(causes: readonly Cause[] = []): string[] {
  return [
    ...new Set(
      causes.flatMap(({ key, broadKey, anyNameKey }) => [key, broadKey ?? [], anyNameKey ?? []].flat()),
    ),
  ];
}

/** The distinct `key` of each cause, sorted, without the broader keys. */
export function exactKeysOf({ causes = [] }: Failure): string[] {
  return [...new Set(causes.map(({ key }) => key))].sort();
}

export function sharesCause(one: Failure, other: Failure): boolean {
  return exactKeysOf(one).some((key) => exactKeysOf(other).includes(key));
}

export function missingOf({ causes = [] }: Failure): MissingThing[] {
  return causes.flatMap(({ missing }) => missing ?? []);
}

/** Whether a program, script, module or variable is missing, as opposed to a file. */
export function lacksTool(failure: Failure): boolean {
  return missingOf(failure).some(({ what }) => what !== "file");
}
