// Compares the version ranges of a pitfall or playbook card with the versions that the project uses.
import { clip, oneLine } from "../../../core/text/text.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import type { PitfallContent, VersionRanges } from "../pitfall.ts";
import { findVersionsInUse } from "./in-use.ts";
import { isWithin, thisOrLater } from "./ranges.ts";

export interface VersionCheckResult {
  /** Whether the project uses an affected version. Undefined if no range is given or a version is unknown. */
  isAffected: boolean | undefined;
  /** Sentences that explain the result, such as "It affects vite <5, and this project has 5.1.0." */
  remarks: string[];
}

/** The version ranges of a pitfall or a playbook card. */
type AffectedVersions = Pick<PitfallContent, "affects" | "fixedIn">;

export type CheckVersions = (pitfall: AffectedVersions) => VersionCheckResult;

const SHOWN_CHARS_MAX = 60;

const shown = (text: string): string => clip(oneLine(text), SHOWN_CHARS_MAX);

/**
 * Looks up the project's version of everything that `pitfalls` name, and returns a check for any one of them.
 * A pitfall applies if all ranges of `affects_versions` hold and none of `fixed_in` does.
 */
export async function loadVersionCheck(
  workspace: Workspace,
  pitfalls: readonly AffectedVersions[],
  runtimesSeen: Record<string, string> = {},
): Promise<CheckVersions> {
  const names = pitfalls.flatMap(({ affects, fixedIn }) => [...affects, ...fixedIn]).map(([name]) => name);
  const found = await findVersionsInUse(workspace, names, runtimesSeen);

  function compare(
    verb: string,
    [name, range]: VersionRanges[number],
  ): { holds: boolean | undefined; remark: string } {
    const inUse = found.get(name);
    const here = inUse ? `this project has ${shown(inUse.version)}` : "the version here is not known";
    return {
      holds: inUse && isWithin(inUse, range),
      remark: `It ${verb} ${shown(name)} ${shown(range)}, and ${here}.`,
    };
  }

  return (pitfall) => {
    const affects = pitfall.affects.map((entry) => compare("affects", entry));
    const fixes = pitfall.fixedIn.map(([name, range]) => compare("is fixed in", [name, thisOrLater(range)]));
    const against = [
      ...affects.filter(({ holds }) => holds === false),
      ...fixes.filter(({ holds }) => holds),
    ];
    if (against.length > 0) return { isAffected: false, remarks: against.map(({ remark }) => remark) };
    const unknown = [...affects, ...fixes].filter(({ holds }) => holds === undefined);
    const isKnown = unknown.length === 0 && affects.length + fixes.length > 0;
    return {
      isAffected: isKnown || undefined,
      remarks: [...new Set([...fixes, ...unknown])].map(({ remark }) => remark),
    };
  };
}
