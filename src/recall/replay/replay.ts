// The second half of a replay: replays each project of the journal, and sums up the results for the report.

import type { Board } from "../../../coord/board.ts";
import { lastPosition } from "../../../coord/outbox.ts";
import { type Progress, progressBar } from "../../core/terminal/progress.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { presumedProjectId } from "../../fixes/sync/project-id.ts";
import { type FixKind, fixKindOf } from "../../knowledge/model/change.ts";
import { briefCandidates } from "../brief/compose-brief.ts";
import type { Journal } from "./journal.ts";
import { keepLearned } from "./keep.ts";
import { ReplayMetrics } from "./metrics.ts";
import type { OwnFiles } from "./own-files.ts";
import { ProjectReplay, type ReplayedNotice } from "./project-replay.ts";

export interface ReplayOptions {
  workspace: Workspace;
  /** The caller's project, and what git knows of its files. */
  own: string | undefined;
  ownFiles: OwnFiles | undefined;
  isKept: boolean;
  writeNotice(notice: ReplayedNotice): void;
  progress: Progress;
}

export interface RecurringCause {
  error: string;
  remedy: string;
  kind: FixKind | "preexisting";
  sessions: number;
  /** Whether the cause belongs to the repository in which `replay` was run. */
  is_here: boolean;
}

const RECURRING_SHOWN_MAX = 10;

export async function replayJournal(
  journal: Journal,
  { workspace, own, ownFiles, isKept, writeNotice, progress }: ReplayOptions,
) {
  const metrics = new ReplayMetrics();
  const started = new Set<string>();
  const kept = { fixes: 0, left_out: 0 };
  const told = { notices: 0, briefs: 0, characters: 0 };
  const recurring: RecurringCause[] = [];
  const total = journal.size;
  let [done, projects] = [0, 0];

  function onNotice(one: ReplayedNotice): void {
    // A session that has worked in two projects starts in each, but only its first start is counted.
    if (one.when === "start" && started.has(one.session)) return;
    started.add(one.session);
    if (one.text !== "") told[one.when === "start" ? "briefs" : "notices"]++;
    told.characters += one.text.length;
    writeNotice(one);
  }

  for (const project of journal.projects()) {
    const isOwn = project === own;
    const projectId = isOwn && isKept ? presumedProjectId(workspace) : project;
    const projectReplay: ProjectReplay = new ProjectReplay(
      workspace,
      projectId,
      isOwn ? ownFiles : undefined,
      {
        onNotice,
        onFailure: (...failure) => metrics.countFailure(projectReplay.board, ...failure),
        onEpisodeEnd: (...outcome) => metrics.countFix(projectReplay.board, ...outcome),
      },
    );
    try {
      for (const entry of journal.inOrder(project)) {
        progress(`Replaying ${progressBar(done++, total)}`);
        await projectReplay.replayEntry(entry);
      }
      projects += Number(lastPosition(projectReplay.board) > 0);
      recurring.push(...recurringIn(projectReplay.board, workspace, isOwn));
      if (!isOwn) kept.left_out += projectReplay.board.number("SELECT count(*) FROM fixes");
      else if (isKept) kept.fixes = keepLearned(workspace, projectReplay.board, progress);
    } finally {
      projectReplay.board.close();
    }
  }

  const commonest = recurring.sort((a, b) => b.sessions - a.sessions).slice(0, RECURRING_SHOWN_MAX);
  return {
    projects,
    sessions: started.size,
    ...metrics.figures,
    told,
    recurring: commonest,
    kept: isKept ? kept : null,
  };
}

function recurringIn(board: Board, { config: { settings } }: Workspace, isHere: boolean): RecurringCause[] {
  return briefCandidates({ board, settings, worktree: undefined }, 2).flatMap(
    ({ error, advice: remedy, fix, sessions }) =>
      remedy
        ? { error, remedy, kind: fix ? fixKindOf(fix.change) : "preexisting", sessions, is_here: isHere }
        : [],
  );
}
