// The fixes on the board that answer a failure, by its fingerprint or by one of its causes.

import type { Board } from "../../coord/board.ts";
import { FIXES_WEIGHED_MAX } from "../base/limits.ts";
import type { Failure } from "../failure/types.ts";
import type { Sighting } from "../knowledge/events.ts";
import type { Fix } from "../knowledge/knowledge.ts";
import { patchApplies } from "../learning/changes/applies.ts";
import { follows } from "../learning/commands/difference.ts";
import type { FailingRun } from "../learning/commands/failing-run.ts";
import { wordingOf } from "../learning/commands/wording.ts";
import type { Worktree } from "../learning/worktree.ts";
import type { FoundBy } from "../memory/fix-causes.ts";
import { fixesByCause, fixesFor } from "../memory/fix-copy.ts";
import type { Offers } from "../memory/offer.ts";
import type { Match, Verdict } from "./match.ts";
import { exactMatch, matchOf } from "./match.ts";
import { asCure } from "./older-fixes.ts";

/** Whoever has met the failure, as far as they are known. */
export interface Reader {
  worktree: Worktree | undefined;
  /** The steps that may have failed, and where they ran. */
  run?: Pick<FailingRun, "lines" | "folder">;
}

export interface KnownFix {
  fix: Fix;
  by: FoundBy;
  /** Otherwise it is shown only to somebody who has asked, with this as the reason. */
  misfit?: string;
}

export const NAMES_NO_CAUSE =
  "The output is the same, but it names no cause, so this may be another failure.";

const REASONS: Record<Exclude<FoundBy, "fingerprint">, string> = {
  cause: "It has the same cause.",
  kind: "It has the same kind of error.",
  operand: "It has the same kind of error.",
};

/** The most closely matched first. `parts` are the fingerprints that its errors would have had alone. */
export function knownFixes(
  board: Board,
  { sighting: { failure }, parts = [] }: { sighting: Sighting; parts?: readonly string[] },
  offers: Offers,
  reader: Reader,
): KnownFix[] {
  const ofParts = parts
    .flatMap((part) => fixesFor(board, part))
    .filter(({ sighting }) => sighting.failure.causes?.length);
  const found = [...fixesByCause(board, failure), ...ofParts.map((fix) => ({ fix, by: "cause" as const }))];
  return found
    .filter(({ fix }, at) => offers(fix) && found.findIndex((other) => other.fix.id === fix.id) === at)
    .slice(0, FIXES_WEIGHED_MAX)
    .flatMap(({ fix: stored, by }) => {
      const fix = asCure(stored, reader.worktree);
      return fix && isForCommand(fix, by, failure, reader)
        ? { fix, by, misfit: misfitOf(fix, failure, reader) }
        : [];
    });
}

/** One match for the failure itself, and one for each other failure whose fix answers it. */
export function matchesOf(known: readonly KnownFix[], here: Sighting): Match[] {
  const groups = new Map<string, KnownFix[]>();
  for (const one of known) {
    const key = `${one.by === "fingerprint" ? "" : one.fix.sighting.failure.fingerprint} ${one.misfit}`;
    groups.set(key, [...(groups.get(key) ?? []), one]);
  }
  const matches = [...groups.values()].flatMap((group) => {
    const [{ fix, by, misfit } = {}] = group;
    const fixes = group.map((one) => one.fix);
    if (!fix || !by) return [];
    if (by === "fingerprint" && !misfit) return exactMatch(here, fixes);
    const verdict: Verdict = {
      match: by === "fingerprint" ? "exact" : "approximate",
      confidence: misfit ? "tentative" : "likely",
      reason: misfit ?? REASONS[by as keyof typeof REASONS],
    };
    return matchOf({ ...fix.sighting.failure, score: 1, fixes }, verdict, here);
  });
  return matches.sort((a, b) => Number(a.confidence === "tentative") - Number(b.confidence === "tentative"));
}

function misfitOf(
  { change, approved }: Fix,
  { causes = [] }: Failure,
  { worktree }: Reader,
): string | undefined {
  if (causes.length === 0 && !approved) return NAMES_NO_CAUSE;
  if (!change || !worktree) return undefined;
  if (change.doubt === "too_large") return "Its fix changed too much to be shown.";
  if (change.arrival?.commit && worktree.hasCommit(change.arrival.commit))
    return "This worktree has that commit already.";
  return patchApplies(change, worktree) ? undefined : "Its patch does not apply to this worktree.";
}

/** A command is of no use to somebody who has just run it that way, or who ran another program. */
function isForCommand({ change }: Fix, by: FoundBy, failure: Failure, { run, worktree }: Reader): boolean {
  const difference = change?.difference;
  if (!difference) return true;
  if (!run) return by === "fingerprint" || by === "cause";
  const wordings = run.lines.flatMap((line) => wordingOf(line) ?? []);
  if (wordings.every((wording) => follows(difference, wording, run.folder))) return false;
  if (by === "operand" && difference.folder === "") {
    const named = wordings
      .flatMap(({ args }) => args)
      .filter((arg) => arg.includes("/") && failure.headline.includes(arg));
    return named.some((path) => worktree?.has(path) ?? path.split("/")[0] === run.folder.split("/")[0]);
  }
  return (
    by !== "kind" || !difference.program || wordings.some(({ step }) => step.program === difference.program)
  );
}
