// Stores what a replay has learned of the caller's project. Ids come from the transcripts, so a second run adds nothing.
import type { Board } from "../../coord/board.ts";
import { derivedId } from "../base/hash.ts";
import { BOARD_BATCH_EVENTS_MAX } from "../base/limits.ts";
import type { Progress } from "../base/progress.ts";
import { isoTime } from "../base/time/duration.ts";
import type { EventBody } from "../knowledge/events.ts";
import { emit } from "../memory/emit.ts";
import { fixById } from "../memory/fix-copy.ts";
import { observedFix } from "../memory/observed.ts";
import { presumedProjectId } from "../sync/project-id.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Entry, Journal } from "./journal.ts";

export interface Kept {
  fixes: number;
  /** Those of other projects, which stay out of this one. */
  left_out: number;
}

export function keep(
  workspace: Workspace,
  journal: Journal,
  project: string | undefined,
  progress: Progress,
): Kept {
  const projectId = presumedProjectId(workspace);
  const kept = { fixes: 0, left_out: 0 };
  let batch: Entry[] = [];
  const store = (board: Board): void => {
    board.write(({ wallMs }) => {
      for (const entry of batch) {
        const event = eventOf(workspace, projectId, entry, wallMs);
        const isNewFix = event.kind === "fix" && !fixById(board, event.payload.fixId);
        const isNew = emit(board, event, derivedId(24, "replay", entry.kind, entry.id));
        kept.fixes += Number(isNew && isNewFix);
      }
    });
    batch = [];
    progress(`Storing fixes: ${kept.fixes}`);
  };
  for (const entry of journal.inOrder()) {
    if (entry.project !== project) kept.left_out += Number(entry.kind === "fix");
    else if (journal.hasTaught(entry)) batch.push(entry);
    if (batch.length === BOARD_BATCH_EVENTS_MAX) store(workspace.board);
  }
  store(workspace.board);
  return kept;
}

function eventOf({ config }: Workspace, projectId: string, entry: Entry, nowMs: number): EventBody {
  const { sighting, session } = entry;
  const source = {
    at: isoTime(entry.atMs),
    agent: `a ${entry.host} session`,
    branch: null,
    host: entry.host,
  };
  switch (entry.kind) {
    case "failure":
      return { kind: "failure", payload: { ...source, sighting, agentId: session } };
    case "retry":
      return {
        kind: "retry",
        payload: { ...source, fingerprint: sighting.failure.fingerprint, passed: entry.passed },
      };
    case "fix": {
      const observation = {
        projectId,
        sighting,
        change: entry.change,
        source,
        authorId: session,
        isWanted: false,
      };
      return { kind: "fix", payload: observedFix(observation, config.settings, nowMs) };
    }
  }
}
