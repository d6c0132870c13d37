// Which cause keys lead to a fix.

import type { Board } from "../../../../coord/board.ts";
import { keysOf } from "../../../fingerprint/causes/keys.ts";
import type { Cause, Failure } from "../../../fingerprint/types.ts";
import type { Change } from "../../../knowledge/change.ts";
import type { Fix } from "../../../knowledge/knowledge.ts";

/** How a fix was found: by the whole failure, by one of its errors, or only by the kind of one. */
export type FoundBy = "fingerprint" | "cause" | "kind" | "any name";

const INSTALLS_ALL = /^(?:cd \S+ && )?\S+ (?:install|i|ci|sync)(?: -\S+)*$/;

export function indexCauses(board: Board, fixId: string, { causes }: Failure): void {
  board.run("DELETE FROM fix_causes WHERE fix_id = ?", fixId);
  board.run(
    "INSERT INTO fix_causes SELECT value, ? FROM json_each(?)",
    fixId,
    JSON.stringify(keysOf(causes)),
  );
}

/** Undefined where no key that they share may carry a fix of this kind. */
export function matchByCause(fix: Fix, causes: readonly Cause[]): FoundBy | undefined {
  const carrying = keysCarrying(fix);
  if (causes.some(({ key }) => carrying.includes(key))) return "cause";
  if (causes.some(({ broadKey = "" }) => carrying.includes(broadKey))) return "kind";
  return causes.some(({ anyNameKey = "" }) => carrying.includes(anyNameKey)) ? "any name" : undefined;
}

/** Words, a patch and a commit answer only the very error. How to run a command also answers others of its kind. */
export function keysCarrying({ change, sighting: { failure } }: Pick<Fix, "change" | "sighting">): string[] {
  const kind = change?.kind;
  return (failure.causes ?? []).flatMap((cause) => {
    const { key, broadKey, anyNameKey, rule } = cause;
    // A linter's rule is met in any code, so only the tool that mends it carries over, and no flag that hides it.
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

/** Quotes, the top folder, the launcher that has the project's modules, and an install of all its packages. */
function needsNoName({ kind, commands, difference }: Change, { missing }: Cause): boolean {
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
