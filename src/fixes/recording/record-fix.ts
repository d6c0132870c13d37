// Records, revises and votes on fixes on the board. Ids are hashes of the content, so two machines
// that record the same fix give it the same id.
import type { Agent } from "../../../coord/agents/agent.ts";
import type { Board } from "../../../coord/board.ts";
import { derivedId } from "../../core/hash.ts";
import { printable } from "../../core/text/text.ts";
import type {
  EventBody,
  EventOrigin,
  FixPayload,
  Occurrence,
  Outcome,
} from "../../knowledge/model/events.ts";
import type { Fix, FixVersion } from "../../knowledge/model/fixes.ts";
import { fixById, fixesFor } from "../board-copy/fixes/fix-copy.ts";
import { newestVersion } from "../board-copy/fixes/revisions.ts";
import { emit, sourceOf } from "./emit.ts";
import { recordIfPending } from "./record-failure.ts";
import { castFeedbackVote } from "./votes.ts";

export interface FixDraft {
  text: string;
  global: boolean;
}

export interface FixWrite {
  fix: Fix;
  /** False if the board already had the same fix, vote or verdict. */
  changed: boolean;
  /** The version that was written or reviewed, if the fix itself stays at an earlier one. */
  revision?: FixVersion;
}

type Content = Pick<
  FixPayload,
  "fixId" | "parentId" | "text" | "global" | "sighting" | "authorId" | "change"
>;

/**
 * Turns a fix's id as somebody typed it, in any letter case and with or without `F-`, into its stored form.
 */
export const canonicalFixId = (typed: string): string => `F-${typed.replace(/^F-/i, "").toLowerCase()}`;

export function recordFix(
  board: Board,
  agent: Agent,
  projectId: string,
  occurrence: Occurrence,
  draft: FixDraft,
): FixWrite {
  const text = storedText(board, draft.text);
  const { fingerprint } = occurrence.failure;
  const fixId = canonicalFixId(derivedId(14, projectId, fingerprint, text));
  return board.write(() => {
    recordIfPending(board, agent, fingerprint);
    const same = fixesFor(board, fingerprint).find((fix) => fix.text === text) ?? fixById(board, fixId);
    // The id is a hash of the first version's text. So `same` may have moved on to words that the caller has
    // not seen, and those must not be made global.
    if (same)
      return same.text === text ? promoteIfAsked(board, agent, same, draft) : { fix: same, changed: false };
    return writeVersion(board, agent, {
      fixId,
      parentId: null,
      text,
      global: draft.global,
      sighting: occurrence,
      authorId: agent.id,
    });
  });
}

/**
 * Writes a new version, which starts without votes because those were cast on another text. If the fix is
 * approved, the new version waits until it is approved too.
 */
export function reviseFix(board: Board, agent: Agent, fix: Fix, draft: FixDraft): FixWrite {
  const text = storedText(board, draft.text);
  if (text === fix.text) return promoteIfAsked(board, agent, fix, draft);
  if (text === fix.revision?.text)
    return { ...promoteIfAsked(board, agent, fix, draft), revision: fix.revision };
  const { id: fixId, sighting: occurrence, authorId, change } = fix;
  const revised = writeVersion(board, agent, {
    fixId,
    parentId: newestVersion(fix).versionId,
    text,
    global: draft.global || fix.global,
    sighting: occurrence,
    authorId,
    change,
  });
  return { ...revised, revision: revised.fix.revision };
}

export function voteOnFix(board: Board, agent: Agent, fix: Fix, outcome: Outcome): FixWrite {
  return castFeedbackVote(board, agent, fix, outcome) ? readBack(board, fix.id) : { fix, changed: false };
}

export function storedText(board: Board, text: string): string {
  return printable(board.runtime.redact(text)).trim();
}

/** Handles a text that the fix already has. Nothing changes, unless the draft asks to make the fix global. */
function promoteIfAsked(board: Board, agent: Agent, fix: Fix, { global }: FixDraft): FixWrite {
  if (fix.global || !global) return { fix, changed: false };
  board.write(({ wallMs }) => emit(board, promotionEvent(sourceOf(agent, wallMs), fix)));
  return readBack(board, fix.id);
}

/** The event that makes a fix global: its current version again, with that mark. */
export function promotionEvent(source: EventOrigin, fix: Fix): EventBody {
  const { id: fixId, text, sighting: occurrence, versionId, authorId, change } = fix;
  const content = { fixId, parentId: null, text, global: true, sighting: occurrence, authorId, change };
  return { kind: "fix", payload: { ...source, ...content, versionId, origin: "recorded" } };
}

function writeVersion(board: Board, agent: Agent, content: Content): FixWrite {
  const versionId = derivedId(20, content.fixId, content.parentId ?? "", content.text);
  return board.write(({ wallMs }) => {
    emit(board, {
      kind: "fix",
      payload: { ...sourceOf(agent, wallMs), ...content, versionId, origin: "recorded" },
    });
    return readBack(board, content.fixId);
  });
}

export function readBack(board: Board, fixId: string): FixWrite {
  const fix = fixById(board, fixId);
  if (!fix) throw new Error(`fix ${fixId} was written but is not on the board`);
  return { fix, changed: true };
}
