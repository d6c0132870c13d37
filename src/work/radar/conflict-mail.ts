// Words the one message that tells an agent about all its new conflicts.
import { PATH_CHARS_MAX } from "../../core/limits.ts";
import { clip, shortList } from "../../core/text/text.ts";
import type { Conflict, ConflictSide } from "./conflict.ts";
import { CONFLICTS_NAMED_MAX } from "./limits.ts";

interface NewConflict {
  conflict: Conflict;
  other: ConflictSide;
  /** The names of the agents on the other side. */
  names: string[];
}

export function conflictMail(conflicts: readonly NewConflict[]): string {
  const ofBase = conflicts.filter(({ conflict }) => conflict.withBase);
  const ofAgents = conflicts.filter(({ conflict }) => !conflict.withBase);
  const names = ofAgents.flatMap((one) => one.names);
  return [
    ofBase[0] &&
      `Your work would conflict with ${ofBase[0].other.branch} in ${pathsOf(ofBase)}. Merge that branch before you go further.`,
    names[0] &&
      `Your work would conflict with that of ${firstFew(names)} in ${pathsOf(ofAgents)}. Agree who changes what: waysign send ${names[0]} "…"`,
    new Set(names).size > 1 && "Who changes which: waysign conflicts",
  ]
    .filter(Boolean)
    .join("\n");
}

function pathsOf(conflicts: readonly NewConflict[]): string {
  return firstFew(conflicts.map(({ conflict }) => JSON.stringify(clip(conflict.path, PATH_CHARS_MAX))));
}

function firstFew(repeated: readonly string[]): string {
  const items = [...new Set(repeated)];
  return shortList(items.slice(0, CONFLICTS_NAMED_MAX), items.length);
}
