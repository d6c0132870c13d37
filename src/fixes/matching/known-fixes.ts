// Finds the fixes on the board that match a failure, by fingerprint or by cause, and checks each against the
// command and the worktree of the agent that would get it.

import { posix } from "node:path";
import type { Board } from "../../../coord/board.ts";
import { missingOf } from "../../fingerprint/causes/keys.ts";
import type { Cause, Failure } from "../../fingerprint/types.ts";
import type { Occurrence } from "../../knowledge/model/events.ts";
import type { Fix } from "../../knowledge/model/fixes.ts";
import { type FoundBy, matchByCause } from "../board-copy/cause-keys.ts";
import { fixesByCause, fixesFor } from "../board-copy/fixes/fix-copy.ts";
import type { OfferFilter } from "../board-copy/fixes/offer.ts";
import type { AnalysedResult } from "../capture/occurrence.ts";
import { patchApplies } from "../learning/changes/patch-fits.ts";
import { hasDifference } from "../learning/commands/command-fix.ts";
import { areSimilar, commandWordsOf } from "../learning/commands/command-words.ts";
import { type FailingRun, failingRunOf } from "../learning/commands/failing-run.ts";
import type { LineStep } from "../learning/commands/shell-line.ts";
import type { Worktree } from "../learning/worktree.ts";
import { exactMatch, type Match, type MatchVerdict, matchOf } from "./match.ts";
import { trimOlderFix } from "./older-fixes.ts";

/** At most this many fixes for one failure are checked against the reader's worktree. */
const FIXES_WEIGHED_MAX = 20;

/** What is known about the agent or person that hit the failure and will read the fixes. */
export interface FixReader {
  worktree: Worktree | undefined;
  /** The steps that may have failed, and where they ran. */
  run?: Pick<FailingRun, "lines" | "folder">;
}

export interface KnownFix {
  fix: Fix;
  by: FoundBy;
  /**
   * Why the fix does not fit this reader. Such a fix goes into no notice, and is shown with this reason to
   * somebody who asks.
   */
  misfit?: string;
}

export const NAMES_NO_CAUSE =
  "The output is the same, but it names no cause, so this may be another failure.";

const REASONS: Record<Exclude<FoundBy, "fingerprint">, string> = {
  cause: "It has the same cause.",
  kind: "It has the same kind of error.",
  "any name": "It has the same kind of error.",
};

/** Describes the reader. The failure's output is needed to work out which step of the command failed. */
export function readerOf(
  worktree: Worktree | undefined,
  steps: readonly LineStep[],
  { occurrence, text: output }: Pick<AnalysedResult, "occurrence" | "text">,
): FixReader {
  return { worktree, run: failingRunOf(steps, occurrence.failure, output) };
}

/**
 * The fixes for a failure, the closest matches first. `parts` are the fingerprints that its errors would have
 * had alone.
 */
export function knownFixes(
  board: Board,
  { occurrence: { failure }, parts = [] }: { occurrence: Occurrence; parts?: readonly string[] },
  offers: OfferFilter,
  reader: FixReader,
): KnownFix[] {
  const ofParts = parts
    .flatMap((part) => fixesFor(board, part))
    .filter(({ sighting: occurrence }) => occurrence.failure.causes?.length);
  const found = [...fixesByCause(board, failure), ...ofParts.map((fix) => ({ fix, by: "cause" as const }))];
  return found
    .filter(({ fix }, at) => offers(fix) && found.findIndex((other) => other.fix.id === fix.id) === at)
    .slice(0, FIXES_WEIGHED_MAX)
    .flatMap(({ fix: stored, by }) => {
      const fix = trimOlderFix(stored, reader.worktree);
      return fix && isForReader(fix, by, failure, reader)
        ? { fix, by, misfit: misfitOf(fix, failure, reader) }
        : [];
    });
}

/** Whether every cause of the failure has a fix. If not, another fix is still worth recording. */
export function answersAll(known: readonly KnownFix[], { causes = [] }: Failure): boolean {
  const isAnswered = (cause: Cause): boolean => known.some(({ fix }) => matchByCause(fix, [cause]));
  return known.some(({ by }) => by === "fingerprint") || (known.length > 0 && causes.every(isAnswered));
}

/**
 * Groups the fixes into matches: one for the failure itself, and one for each other failure whose fix applies
 * to it.
 */
export function matchesOf(known: readonly KnownFix[], here: Occurrence): Match[] {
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
    const verdict: MatchVerdict = {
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
  { worktree }: FixReader,
): string | undefined {
  if (causes.length === 0 && !approved) return NAMES_NO_CAUSE;
  if (!change || !worktree) return undefined;
  if (change.doubt === "too_large") return "Its fix changed too much to be shown.";
  if (change.arrival?.commit && worktree.hasCommit(change.arrival.commit))
    return "This worktree has that commit already.";
  return patchApplies(change, worktree) ? undefined : "Its patch does not apply to this worktree.";
}

/**
 * Whether a fix can help with the reader's command. The looser the match, the more the command and the
 * worktree must support it.
 */
function isForReader({ change }: Fix, by: FoundBy, failure: Failure, { run, worktree }: FixReader): boolean {
  const isLoose = by === "kind" || by === "any name";
  const commands = run?.lines.flatMap((line) => commandWordsOf(line) ?? []) ?? [];
  const { difference, makes = [] } = change ?? {};
  if (!difference) {
    if (by !== "any name") return true;
    // Installing all packages helps only if that has not been done: a path that the fix creates is absent,
    // or, where that is unknown, a script could not find a program that it calls.
    const lacksTool = failure.causes?.some(
      ({ missing }) => missing?.what === "program" && !commands.some(({ all }) => all.includes(missing.name)),
    );
    const isThere = makes.map((path) => worktree?.has(path));
    return isThere.includes(false) || (!isThere.includes(true) && lacksTool === true);
  }
  if (!run) return !isLoose;
  if (commands.every((command) => hasDifference(difference, command, run.folder))) return false;
  if (by === "any name" && difference.folder === "") {
    const named = commands
      .flatMap(({ args }) => args)
      .filter((arg) => arg.includes("/") && failure.excerpt.includes(arg));
    return named.some(
      (path) => worktree?.has(path) ?? posix.normalize(path).split("/")[0] === run.folder.split("/")[0],
    );
  }
  const { program, removed, added } = difference;
  if (by === "any name" && worktree && !isOnSearchPath(added, failure, worktree)) return false;
  const isSameProgram =
    !program || commands.some(({ step }) => step.program === program || areSimilar(step.program, program));
  const hasOperands = removed
    .filter((word) => /\w\/\w/.test(word) && !word.startsWith("/"))
    .every((path) => commands.some(({ all }) => all.includes(path)));
  // The fix for a missing program or module holds whichever command needed it, such as a script that calls
  // it.
  const isMissing = !isLoose && missingOf(failure).length > 0;
  return isMissing || (isSameProgram && hasOperands);
}

/**
 * A fix such as `PYTHONPATH=src` helps only if the missing module is in `src`. True for a fix that sets no
 * search path.
 */
function isOnSearchPath(added: readonly string[], failure: Failure, worktree: Worktree): boolean {
  const folders = added.flatMap((word) => /^\w+PATH=([\w./:-]+)$/.exec(word)?.[1]?.split(":") ?? []);
  const names = missingOf(failure)
    .flatMap(({ name }) => name.split(".", 1))
    .flatMap((name) => [name, `${name}.py`]);
  const isThere = (folder: string): boolean =>
    names.some((name) => worktree.has(posix.join(folder, name)) !== false);
  return folders.length === 0 || folders.some(isThere);
}
