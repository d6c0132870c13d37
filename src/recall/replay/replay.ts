// From the journal to a report: each project is walked, judged and summed up.

import type { Board } from "../../../coord/board.ts";
import { lastPosition } from "../../../coord/outbox.ts";
import type { Progress } from "../../core/terminal/progress.ts";
import { progressBar } from "../../core/terminal/progress.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { presumedProjectId } from "../../fixes/sync/project-id.ts";
import type { FixKind } from "../../knowledge/change.ts";
import { kindOf } from "../../knowledge/change.ts";
import { recurringWithRemedies } from "../brief/brief.ts";
import type { Journal } from "./journal.ts";
import { keep } from "./keep.ts";
import { Judge } from "./metrics.ts";
import type { OwnFiles } from "./own-files.ts";
import type { Told } from "./project-replay.ts";
import { ProjectWalk } from "./project-replay.ts";

export interface Replaying {
  workspace: Workspace;
  /** The caller's project, and what git knows of its files. */
  own: string | undefined;
  ownFiles: OwnFiles | undefined;
  isKept: boolean;
  tell(told: Told): void;
  progress: Progress;
}

export interface RecurringCause {
  error: string;
  remedy: string;
  kind: FixKind | "preexisting";
  sessions: number;
  /** Whether it is of the repository in which `replay` was run. */
  is_here: boolean;
}

const RECURRING_SHOWN_MAX = 10;

export async function replayJournal(
  journal: Journal,
  { workspace, own, ownFiles, isKept, tell, progress }: Replaying,
) {
  const judge = new Judge();
  const started = new Set<string>();
  const kept = { fixes: 0, left_out: 0 };
  const told = { notices: 0, briefs: 0, characters: 0 };
  const recurring: RecurringCause[] = [];
  const total = journal.size;
  let [done, projects] = [0, 0];

  function onTold(one: Told): void {
    // A session that has worked in two projects started only once.
    if (one.when === "start" && started.has(one.session)) return;
    started.add(one.session);
    if (one.text !== "") told[one.when === "start" ? "briefs" : "notices"]++;
    told.characters += one.text.length;
    tell(one);
  }

  for (const project of journal.projects()) {
    const isOwn = project === own;
    const projectId = isOwn && isKept ? presumedProjectId(workspace) : project;
    const walk: ProjectWalk = new ProjectWalk(workspace, projectId, isOwn ? ownFiles : undefined, {
      told: onTold,
      failed: (...failure) => judge.failed(walk.board, ...failure),
      overcame: (...taken) => judge.overcame(walk.board, ...taken),
    });
    try {
      for (const entry of journal.inOrder(project)) {
        progress(`Replaying ${progressBar(done++, total)}`);
        await walk.take(entry);
      }
      projects += Number(lastPosition(walk.board) > 0);
      recurring.push(...recurringIn(walk.board, workspace, isOwn));
      if (!isOwn) kept.left_out += walk.board.number("SELECT count(*) FROM fixes");
      else if (isKept) kept.fixes = keep(workspace, walk.board, progress);
    } finally {
      walk.board.close();
    }
  }

  const commonest = recurring.sort((a, b) => b.sessions - a.sessions).slice(0, RECURRING_SHOWN_MAX);
  return {
    projects,
    sessions: started.size,
    ...judge.figures,
    told,
    recurring: commonest,
    kept: isKept ? kept : null,
  };
}

function recurringIn(board: Board, { config: { settings } }: Workspace, isHere: boolean): RecurringCause[] {
  return recurringWithRemedies({ board, settings, worktree: undefined }, 2).flatMap(
    ({ error, remedy, fix, sessions }) =>
      remedy
        ? { error, remedy, kind: fix ? kindOf(fix.change) : "preexisting", sessions, is_here: isHere }
        : [],
  );
}
