// The board's copy of the fixes for this project: what was last pulled from the knowledge base, with the
// board's own later events applied on top. Hooks read fixes from here, so they never wait for a database.

import type { Board } from "../../../../coord/board.ts";
import { eventsAfter } from "../../../../coord/outbox.ts";
import { keysOf } from "../../../fingerprint/causes/keys.ts";
import type { Failure } from "../../../fingerprint/types.ts";
import type { EventBody, FailurePayload, FixEvent } from "../../../knowledge/model/events.ts";
import type { Fix } from "../../../knowledge/model/fixes.ts";
import type { PullResponse } from "../../../knowledge/model/sync.ts";
import { byRank } from "../../trust.ts";
import { type FoundBy, indexCauses, matchByCause } from "../cause-keys.ts";
import { countVoters } from "../failures/cause-counts.ts";
import { sameFailures } from "../failures/links.ts";
import { storePreexisting } from "../failures/preexisting.ts";
import { applyPresentRules, underCurrentRules } from "../failures/refingerprint.ts";
import { countRetry } from "../failures/retries.ts";
import { afterEvent } from "./fix-events.ts";

function select(board: Board, clause: string, ...parameters: unknown[]): Fix[] {
  applyPresentRules(board);
  return board
    .all<{ fix: string }>(`SELECT fix FROM fixes ${clause}`, ...parameters)
    .map(({ fix }) => JSON.parse(fix) as Fix);
}

export function fixById(board: Board, id: string): Fix | undefined {
  return select(board, "WHERE id = ?", id)[0];
}

export function allFixes(board: Board): Fix[] {
  return select(board, "");
}

export function latestFixes(board: Board, limit: number): Fix[] {
  return select(board, "ORDER BY rowid DESC LIMIT +?", limit);
}

/** The fixes of this failure and of those linked to it, best first. */
export function fixesFor(board: Board, fingerprint: string): Fix[] {
  return sameFailures(board, fingerprint)
    .flatMap((same) => select(board, "WHERE fingerprint = ?", same))
    .sort(byRank);
}

/** The set-up fixes that are known to create certain paths, best first. */
export function fixesThatMake(board: Board): Fix[] {
  return select(board, "WHERE fix ->> '$.change.makes' IS NOT NULL").sort(byRank);
}

/** The fixes with a revision that waits for approval, the latest revision first. */
export function revisedFixes(board: Board): Fix[] {
  return select(board, "WHERE fix ->> '$.revision' IS NOT NULL ORDER BY fix ->> '$.revision.at' DESC");
}

/** The fixes that may be matched by any of these cause keys, best first. */
export function fixesWithKeys(board: Board, keys: readonly string[]): Fix[] {
  const clause = "WHERE id IN (SELECT fix_id FROM fix_causes WHERE key IN (SELECT value FROM json_each(?)))";
  return keys.length === 0 ? [] : select(board, clause, JSON.stringify(keys)).sort(byRank);
}

/** The fixes that match this failure by fingerprint or by cause, the closest matches first. */
export function fixesByCause(board: Board, failure: Failure): { fix: Fix; by: FoundBy }[] {
  const exact = fixesFor(board, failure.fingerprint);
  const others = fixesWithKeys(board, keysOf(failure.causes)).filter(
    ({ id }) => !exact.some((fix) => fix.id === id),
  );
  const found = others.flatMap((fix) => {
    const by = matchByCause(fix, failure.causes ?? []);
    return by ? { fix, by } : [];
  });
  return [
    ...exact.map((fix) => ({ fix, by: "fingerprint" as const })),
    ...found.sort((a, b) => Number(b.by === "cause") - Number(a.by === "cause")),
  ];
}

/** Applies one of the board's own events to its copy. */
export function applyToCopy(board: Board, event: EventBody): void {
  if (event.kind === "failure") wakeQuietFixes(board, event.payload);
  else if (event.kind === "preexisting") storePreexisting(board, [event.payload]);
  else if (event.kind === "retry") countRetry(board, event.payload);
  else {
    const fix = afterEvent(board, fixById(board, event.payload.fixId), event);
    if (fix) save(board, fix);
  }
}

/**
 * A quiet fix, which only its author has needed so far, stops being quiet when another agent hits its
 * failure.
 */
function wakeQuietFixes(board: Board, { sighting: occurrence, agentId, at }: FailurePayload): void {
  for (const { fix } of fixesByCause(board, occurrence.failure)) {
    const isWanted = fix.quietUntil && fix.quietUntil > at && agentId && fix.authorId !== agentId;
    if (isWanted) save(board, { ...fix, quietUntil: null });
  }
}

/**
 * Stores a page of pulled fixes, and replays on top of each the outbox events that the knowledge base had not
 * yet seen. A fix is skipped if another process has already stored a later pull. Returns how many were
 * stored.
 */
export function storePulled(board: Board, { changes, seenPosition }: PullResponse): number {
  if (changes.length === 0) return 0;
  return board.write(() => {
    applyPresentRules(board);
    const unseen = eventsAfter(board, seenPosition, ["fix", "outcome", "review"]) as unknown as FixEvent[];
    const newer = changes.filter(({ fix, changeNumber }) => !isStoredSince(board, fix, changeNumber));
    for (const { fix, changeNumber } of newer) {
      const own = unseen.filter(({ payload }) => payload.fixId === fix.id);
      save(
        board,
        own.reduce((current, event) => afterEvent(board, current, event) ?? current, fix),
      );
      countVoters(board, fix);
      const mark = "UPDATE fixes SET change_is_global = ?, change_number = ? WHERE id = ?";
      board.run(mark, Number(fix.global), changeNumber, fix.id);
    }
    return newer.length;
  });
}

/** Call it before a full pull, whose change numbers may be lower than the stored ones. */
export function forgetChangeNumbers(board: Board): void {
  board.run("UPDATE fixes SET change_is_global = 0, change_number = 0");
}

/**
 * Deletes other projects' global fixes when the board moves to another knowledge base. That one does not have
 * them, so votes on them would be lost.
 */
export function dropOthersGlobalFixes(board: Board, ownProjectId = ""): void {
  board.run("DELETE FROM fixes WHERE fix ->> 'global' AND fix ->> 'projectId' != ?", ownProjectId);
}

/**
 * Whether the board has this change of the fix, or a later one. A fix that becomes global is numbered by
 * another counter and never goes back, so any global change is later than any project change.
 */
function isStoredSince(board: Board, fix: Fix, changeNumber: number): boolean {
  const sql = "SELECT 1 FROM fixes WHERE id = ? AND (change_is_global, change_number) >= (?, ?)";
  return board.get(sql, fix.id, Number(fix.global), changeNumber) !== undefined;
}

/** Stores a fix under this version's fingerprint rules, since a teammate's waysign may have other rules. */
function save(board: Board, fix: Fix): void {
  const occurrence = underCurrentRules(board, fix.sighting);
  // With `learning.diffs` off the knowledge base never gets a fix's diff, so a pull must not overwrite the
  // board's own.
  const own = fix.change && fixById(board, fix.id)?.change;
  const stored = { ...fix, sighting: occurrence, change: own?.isPrivate ? own : fix.change };
  board.run(
    `INSERT INTO fixes (id, fingerprint, fix) VALUES (?, ?, ?)
     ON CONFLICT DO UPDATE SET fingerprint = excluded.fingerprint, fix = excluded.fix`,
    fix.id,
    occurrence.failure.fingerprint,
    JSON.stringify(stored),
  );
  indexCauses(board, stored);
}
