// The board's copy of the fixes that apply here: what was last pulled, plus the board's own later events.

import type { Board } from "../../../../coord/board.ts";
import { eventsAfter } from "../../../../coord/outbox.ts";
import { keysOf } from "../../../fingerprint/causes/keys.ts";
import type { Failure } from "../../../fingerprint/types.ts";
import type { EventBody, FailurePayload, FixEvent } from "../../../knowledge/events.ts";
import type { Fix, Pulled } from "../../../knowledge/knowledge.ts";
import { countVoters } from "../failures/cause-counts.ts";
import { sameFailures } from "../failures/links.ts";
import { storePreexisting } from "../failures/preexisting.ts";
import { countRetry } from "../failures/retries.ts";
import { applyPresentRules, underCurrentRules } from "../failures/upgrade.ts";
import type { FoundBy } from "./fix-causes.ts";
import { indexCauses, matchByCause } from "./fix-causes.ts";
import { afterEvent } from "./fix-events.ts";
import { byRank } from "./trust.ts";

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
  return select(board, "ORDER BY rowid DESC LIMIT ?", limit);
}

/** Best first, with those of the failures that it is linked to. */
export function fixesFor(board: Board, fingerprint: string): Fix[] {
  return sameFailures(board, fingerprint)
    .flatMap((same) => select(board, "WHERE fingerprint = ?", same))
    .sort(byRank);
}

/** The set-up steps of which it is known what they make, best first. */
export function fixesThatMake(board: Board): Fix[] {
  return select(board, "WHERE fix ->> '$.change.makes' IS NOT NULL").sort(byRank);
}

/** Those with a revision that waits for approval, the latest revision first. */
export function revisedFixes(board: Board): Fix[] {
  return select(board, "WHERE fix ->> '$.revision' IS NOT NULL ORDER BY fix ->> '$.revision.at' DESC");
}

/** Best first. `matchByCause` tells whether the key may carry a fix of that kind. */
export function fixesWithKeys(board: Board, keys: readonly string[]): Fix[] {
  const clause = "WHERE id IN (SELECT fix_id FROM fix_causes WHERE key IN (SELECT value FROM json_each(?)))";
  return keys.length === 0 ? [] : select(board, clause, JSON.stringify(keys)).sort(byRank);
}

/** Those that may answer this failure, the most closely matched first. */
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

export function applyToCopy(board: Board, event: EventBody): void {
  if (event.kind === "failure") wakeQuietFixes(board, event.payload);
  else if (event.kind === "preexisting") storePreexisting(board, [event.payload]);
  else if (event.kind === "retry") countRetry(board, event.payload);
  else {
    const fix = afterEvent(board, fixById(board, event.payload.fixId), event);
    if (fix) save(board, fix);
  }
}

function wakeQuietFixes(board: Board, { sighting: occurrence, agentId, at }: FailurePayload): void {
  for (const { fix } of fixesByCause(board, occurrence.failure)) {
    const isWanted = fix.quietUntil && fix.quietUntil > at && agentId && fix.authorId !== agentId;
    if (isWanted) save(board, { ...fix, quietUntil: null });
  }
}

/** Returns how many fixes moved forward. Another process may have stored a later pull already. */
export function storePulled(board: Board, { changes, seenPosition }: Pulled): number {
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

/** Before a full pull, whose numbers need not continue the old ones. */
export function forgetChangeNumbers(board: Board): void {
  board.run("UPDATE fixes SET change_is_global = 0, change_number = 0");
}

/** They stay behind when the board moves, and votes on them would find nothing. */
export function dropOthersGlobalFixes(board: Board, ownProjectId = ""): void {
  board.run("DELETE FROM fixes WHERE fix ->> 'global' AND fix ->> 'projectId' != ?", ownProjectId);
}

/** A fix that turns global goes on under another counter, and never goes back. */
function isStoredSince(board: Board, fix: Fix, changeNumber: number): boolean {
  const sql = "SELECT 1 FROM fixes WHERE id = ? AND (change_is_global, change_number) >= (?, ?)";
  return board.get(sql, fix.id, Number(fix.global), changeNumber) !== undefined;
}

/** Under this waysign's rules, whichever version a teammate's has. */
function save(board: Board, fix: Fix): void {
  const occurrence = underCurrentRules(board, fix.sighting);
  // Diffs that were kept from the knowledge base do not come back from it.
  const own = fix.change && fixById(board, fix.id)?.change;
  const change = own?.isPrivate ? own : fix.change;
  board.run(
    `INSERT INTO fixes (id, fingerprint, fix) VALUES (?, ?, ?)
     ON CONFLICT DO UPDATE SET fingerprint = excluded.fingerprint, fix = excluded.fix`,
    fix.id,
    occurrence.failure.fingerprint,
    JSON.stringify({ ...fix, sighting: occurrence, change }),
  );
  indexCauses(board, fix.id, occurrence.failure);
}
