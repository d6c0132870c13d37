// The board's copy of the fixes that apply here: what was last pulled, plus the board's own later events.
import type { Board } from "../../coord/board.ts";
import { eventsAfter } from "../../coord/outbox.ts";
import type { EventBody, FixPayload } from "../knowledge/events.ts";
import type { Fix, Pulled } from "../knowledge/knowledge.ts";
import { afterVote, byRank, standing } from "./trust.ts";

type FixEvent = Exclude<EventBody, { kind: "failure" }>;

export function fixById(board: Board, id: string): Fix | undefined {
  const row = board.get<{ fix: string }>("SELECT fix FROM fixes WHERE id = ?", id);
  return row && (JSON.parse(row.fix) as Fix);
}

export function allFixes(board: Board): Fix[] {
  return board.all<{ fix: string }>("SELECT fix FROM fixes").map(({ fix }) => JSON.parse(fix) as Fix);
}

/** Best first. */
export function fixesFor(board: Board, fingerprint: string): Fix[] {
  const rows = board.all<{ fix: string }>("SELECT fix FROM fixes WHERE fingerprint = ?", fingerprint);
  return rows.map(({ fix }) => JSON.parse(fix) as Fix).sort(byRank);
}

export function applyToCopy(board: Board, event: EventBody): void {
  if (event.kind === "failure") return;
  const fix = afterEvent(fixById(board, event.payload.fixId), event);
  if (fix) save(board, fix);
}

/** Returns how many fixes moved forward. Another process may have stored a later pull already. */
export function storePulled(board: Board, { changes, seenPosition }: Pulled): number {
  if (changes.length === 0) return 0;
  return board.write(() => {
    const unseen = eventsAfter(board, seenPosition, ["fix", "outcome"]) as unknown as FixEvent[];
    const newer = changes.filter(({ fix, changeNumber }) => !isStoredSince(board, fix, changeNumber));
    for (const { fix, changeNumber } of newer) {
      const own = unseen.filter(({ payload }) => payload.fixId === fix.id);
      save(
        board,
        own.reduce((current, event) => afterEvent(current, event) ?? current, fix),
      );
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

/** A fix that turns global goes on under another counter, and never goes back. */
function isStoredSince(board: Board, fix: Fix, changeNumber: number): boolean {
  const sql = "SELECT 1 FROM fixes WHERE id = ? AND (change_is_global, change_number) >= (?, ?)";
  return board.get(sql, fix.id, Number(fix.global), changeNumber) !== undefined;
}

function save(board: Board, fix: Fix): void {
  board.run(
    "INSERT INTO fixes (id, fingerprint, fix) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET fix = excluded.fix",
    fix.id,
    fix.sighting.failure.fingerprint,
    JSON.stringify(fix),
  );
}

function afterEvent(fix: Fix | undefined, { kind, payload }: FixEvent): Fix | undefined {
  if (kind === "fix") return afterFixEvent(fix, payload);
  if (fix?.versionId !== payload.versionId) return fix;
  return { ...fix, ...afterVote(fix, payload.outcome, payload.replaces) };
}

function afterFixEvent(fix: Fix | undefined, payload: FixPayload): Fix {
  const { fixId, parentId, ...content } = payload;
  const global = payload.global || fix?.global === true;
  if (fix && (parentId === null || fix.versionId === payload.versionId)) return { ...fix, global };
  // The number is a guess until the knowledge base has given its own.
  return {
    ...content,
    ...standing(0, 0),
    id: fixId,
    global,
    version: (fix?.version ?? 0) + 1,
    approved: false,
  };
}
