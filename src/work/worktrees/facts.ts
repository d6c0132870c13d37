// Gathers the facts about each worktree from the radar's survey and from the board.
import type { Progress } from "../../core/terminal/progress.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { isOnBase } from "../radar/git/bases.ts";
import { branchTimes } from "../radar/git/branch-point.ts";
import { commitOf } from "../radar/git/compare.ts";
import type { RegisteredWorktree } from "../radar/git/worktrees.ts";
import type { Survey, SurveyedWorktree } from "../radar/survey.ts";
import { lastTestRunView } from "../test-runs/views.ts";
import type { WorktreeState, WorktreeView } from "./views.ts";

export type WorktreeFacts = Omit<WorktreeView, "tasks" | "lost_tasks" | "conflicts" | "needs" | "obstacles">;

/** Returns the facts of every worktree that git knows, in git's order. */
export async function gatherFacts(
  workspace: Workspace,
  survey: Survey,
  progress: Progress,
): Promise<WorktreeFacts[]> {
  const { registered } = survey;
  const facts: WorktreeFacts[] = [];
  for (const [index, worktree] of registered.entries()) {
    progress(`Checking worktrees: ${index} of ${registered.length}`);
    facts.push(await factsOf(workspace, survey, worktree));
  }
  return facts;
}

async function factsOf(
  workspace: Workspace,
  survey: Survey,
  registered: RegisteredWorktree,
): Promise<WorktreeFacts> {
  const { path, branch, head = null, gitDir } = registered;
  const known = { path, branch, head, base: null, ahead: null, behind: null, dirty: null, last_check: null };
  const subject = survey.subjects.find(({ worktree }) => worktree.path === path);
  if (!gitDir) return { ...known, state: "missing" };
  if (!subject) return { ...known, state: head ? "unreadable" : "unborn" };

  const { worktree, base, uncommitted } = subject;
  const repository = { ...survey.git.repository, worktree: path, gitDir };
  return {
    ...known,
    ...(base && {
      base: base.name,
      ahead: survey.graph.ahead(worktree.head, base.commit),
      behind: survey.graph.ahead(base.commit, worktree.head),
    }),
    dirty: new Set(uncommitted).size,
    last_check: lastTestRunView(workspace, repository, { head: worktree.head, uncommitted }),
    state: await stateOf(survey, subject),
  };
}

async function stateOf(
  { git, graph, comparer }: Survey,
  { worktree, base }: SurveyedWorktree,
): Promise<WorktreeState> {
  if (!base) return "no_base";
  if (isOnBase(worktree, base)) return "base";
  const { head } = worktree;
  if (graph.ahead(head, base.commit) === 0) {
    // The base contains HEAD both when nothing was committed and when all was merged. The reflog tells which.
    const { committedAtMs } = branchTimes(git.repository.commonDir, worktree);
    return committedAtMs !== undefined && head !== base.start ? "merged" : "empty";
  }
  // A git without trial merges cannot recognise a squash. The scan for conflicts warns of such a git.
  if (!(await comparer.isMerged(head, base).catch(() => false))) return "unmerged";
  const changed = await comparer.changedSince(commitOf({ commit: head }), commitOf(base));
  return changed.size > 0 ? "merged" : "empty";
}
