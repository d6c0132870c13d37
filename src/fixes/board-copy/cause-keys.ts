// Matches fixes to failures by cause. Each cause has up to three keys: `key` for the exact error, `broadKey`
// for its kind, and `anyNameKey` for the same error about any name. This file indexes fixes by those keys,
// and decides which of them each kind of fix may be matched by.

import type { Board } from "../../../coord/board.ts";
import type { Cause } from "../../fingerprint/types.ts";
import type { FixChange } from "../../knowledge/model/change.ts";
import type { Fix } from "../../knowledge/model/fixes.ts";

/**
 * How a fix was matched, from the closest to the loosest: by the whole failure, by a cause's `key`, by its
 * `broadKey`, or by its `anyNameKey`.
 */
export type FoundBy = "fingerprint" | "cause" | "kind" | "any name";

const INSTALLS_ALL = /^(?:cd \S+ && )?\S+ (?:install|i|ci|sync)(?: -\S+)*$/;

/** Only the keys by which a fix may be matched are stored, since thousands of fixes can share a broad key. */
export function indexCauses(board: Board, fix: Pick<Fix, "id" | "change" | "sighting">): void {
  board.run("DELETE FROM fix_causes WHERE fix_id = ?", fix.id);
  const keys = JSON.stringify([...new Set(matchableKeys(fix))]);
  board.run("INSERT INTO fix_causes SELECT value, ? FROM json_each(?)", fix.id, keys);
}

/**
 * The closest match between a fix and these causes. Undefined if they share no key that is valid for this
 * kind of fix.
 */
export function matchByCause(fix: Fix, causes: readonly Cause[]): FoundBy | undefined {
  const matchable = matchableKeys(fix);
  if (causes.some(({ key }) => matchable.includes(key))) return "cause";
  if (causes.some(({ broadKey = "" }) => matchable.includes(broadKey))) return "kind";
  return causes.some(({ anyNameKey = "" }) => matchable.includes(anyNameKey)) ? "any name" : undefined;
}

/**
 * The cause keys by which a fix may be matched, each cause's widest first. A note, a patch or a commit fixes
 * only the exact error. A command or set-up fix can also fix other errors of its kind.
 */
export function matchableKeys({ change, sighting: { failure } }: Pick<Fix, "change" | "sighting">): string[] {
  const kind = change?.kind;
  return (failure.causes ?? []).flatMap((cause) => {
    const { key, broadKey, anyNameKey, rule } = cause;
    // A lint rule can fire in any code. Only a set-up fix, such as running the formatter, applies to all of
    // it. A command fix might just be a flag that hides the rule.
    const fitsKind = rule
      ? kind === "setup"
      : kind === "command" || (kind === "setup" && failure.category === "general");
    return [
      ...(change && anyNameKey && needsNoName(change, cause) ? [anyNameKey] : []),
      ...(fitsKind && broadKey ? [broadKey] : []),
      key,
    ];
  });
}

/**
 * Whether a fix works whatever name the error gives: quoting a pattern, running from the root, using the
 * launcher that has the project's modules, or installing all packages.
 */
function needsNoName({ kind, commands, difference }: FixChange, { missing }: Cause): boolean {
  const isInstallable = missing?.what === "module" || missing?.what === "program";
  if (!difference)
    return kind === "setup" && isInstallable && commands.every((command) => INSTALLS_ALL.test(command));
  if (!isInstallable) return difference.quoted !== undefined || difference.folder === "";
  const { added, removed } = difference;
  return (
    missing.what === "module" &&
    added.length > 0 &&
    !removed.includes(missing.name) &&
    !added.some((word) => word.includes(missing.name))
  );
}
