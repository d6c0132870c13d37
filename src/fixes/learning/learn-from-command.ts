// The entry point of learning. For each finished command it loads the agent's episodes, advances them, and
// writes the result to the board. Git and the files are read before the board's write lock is taken.

import { editsOf } from "../../../coord/agents/edits.ts";
import { lastHookCall } from "../../../coord/agents/hook-state.ts";
import { parseCommand } from "../../fingerprint/classification/shell.ts";
import type { CommandResult } from "../../fingerprint/types.ts";
import type { AnalysedResult } from "../capture/occurrence.ts";
import { advanceEpisodes } from "./analysis/advance-episodes.ts";
import { type LineStep, lineContextOf } from "./commands/shell-line.ts";
import { fingerprintOf } from "./episodes/episode.ts";
import {
  awaitsBaselineSince,
  baselineOf,
  closeEpisode,
  dropIdleEpisodes,
  episodesOf,
  markOthersChanged,
  revisePartialBaselines,
  saveEpisode,
  setBaselines,
  voidOthers,
} from "./episodes/open-episodes.ts";
import { endPassedPreexisting, failsOnCleanTree, recordPreexisting } from "./preexisting.ts";
import { type ResolvedEpisode, recordFinding } from "./record-findings.ts";
import { recordSkip, type SkipReason } from "./skips.ts";
import type { AgentContext, WorktreeChanges, WrittenPaths } from "./worktree.ts";

export interface AgentCommand
  extends Pick<CommandResult, "output" | "exitCode" | "hidesExit" | "environment"> {
  command: string;
  cwd: string;
  steps: LineStep[];
  /** Set if the command failed. The caller must have recorded the occurrence already. */
  failed?: Pick<AnalysedResult, "occurrence" | "text">;
  beganAtMs?: number;
}

const ADVICE_CHARS_MAX = 1500;
const NOTHING_WRITTEN: WrittenPaths = { files: [], made: [] };

/**
 * Learns from one finished command. Returns what was recorded for each failure that the agent has got past
 * with it.
 */
export async function learnFromCommand(context: AgentContext, ran: AgentCommand): Promise<ResolvedEpisode[]> {
  const { board, agent, worktree } = context;
  if (!worktree) return [];
  const { command, steps, output, failed } = ran;
  const result = {
    command,
    steps,
    output,
    exitCode: ran.hidesExit ? undefined : ran.exitCode,
    occurrence: failed?.occurrence,
    advice: failed?.text.slice(-ADVICE_CHARS_MAX).toWellFormed() ?? "",
    atMs: board.runtime.clock.now().wallMs,
  };

  const open = episodesOf(board, agent);
  const tracker = open.length > 0 ? await worktree.changeTracker(editsSeen(context)) : undefined;
  const beganAtMs = writesFirst(steps) ? undefined : ran.beganAtMs;
  const compared = new Map<string, WorktreeChanges | SkipReason | undefined>();
  let written: WrittenPaths | undefined;
  const { episodes, findings } = advanceEpisodes(open, result, {
    worktree,
    changes(episode) {
      const fingerprint = fingerprintOf(episode);
      if (!compared.has(fingerprint)) {
        const baseline = baselineOf(board, agent, episode);
        compared.set(fingerprint, baseline ? tracker?.changesSince(baseline, episode, beganAtMs) : undefined);
      }
      const changes = compared.get(fingerprint);
      return typeof changes === "string" ? undefined : changes;
    },
    written: () => (written ??= (ran.beganAtMs && tracker?.writtenSince(ran.beganAtMs)) || NOTHING_WRITTEN),
  });

  return board.write(() => {
    updateOthersEpisodes(context, steps);
    const closed = open.filter((episode) => !episodes.map(fingerprintOf).includes(fingerprintOf(episode)));
    const closedElsewhere = closed
      .filter((episode) => !closeEpisode(board, agent, episode))
      .map(fingerprintOf);
    for (const episode of episodes) saveEpisode(board, agent, episode);
    dropIdleEpisodes(board);
    if (!failed) endPassedPreexisting(context, result, lineContextOf(context, ran));
    const own = findings.filter(
      (finding) => !("episode" in finding && closedElsewhere.includes(fingerprintOf(finding.episode))),
    );
    const resolved = own.flatMap((finding) => recordFinding(context, finding) ?? []);
    for (const { finding } of resolved) {
      const reason = skipReasonOf(finding, compared.get(fingerprintOf(finding.episode)));
      if (reason) recordSkip(board, reason);
    }
    return resolved;
  });
}

/** For an episode that ended without a fix: why the worktree could not be compared. Undefined if it could. */
function skipReasonOf(
  { episode, draft }: ResolvedEpisode["finding"],
  changes: WorktreeChanges | SkipReason | undefined,
): SkipReason | undefined {
  if (draft) return undefined;
  if (episode.isVoid) return episode.voidReason ?? "moved";
  return typeof changes === "string" ? changes : undefined;
}

function editsSeen({ board, agent }: AgentContext): string[] | undefined {
  return lastHookCall(board, agent) && editsOf(board, agent);
}

/**
 * Adds files that are about to be edited to the agent's partial baselines. Their state at the failure would
 * otherwise be lost.
 */
export async function saveBeforeEdit(context: AgentContext, paths: readonly string[]): Promise<void> {
  const tracker = await context.worktree?.changeTracker(editsSeen(context));
  revisePartialBaselines(
    context.board,
    context.agent,
    (json, openedAtMs) => tracker?.extendBaseline?.(json, paths, openedAtMs) ?? json,
  );
}

/**
 * Saves a baseline for the agent's episodes that have none yet. It must be called before the agent's next
 * edit.
 */
export async function saveBaseline(context: AgentContext): Promise<void> {
  const { board, agent, worktree } = context;
  const failedAtMs = awaitsBaselineSince(board, agent);
  if (!worktree || failedAtMs === undefined) return;
  const baseline = (await worktree.changeTracker(editsSeen(context))).takeBaseline(failedAtMs);
  board.write(() => {
    const waiting = episodesOf(board, agent).filter(
      (episode) => !episode.isVoid && !baselineOf(board, agent, episode),
    );
    setBaselines(board, agent, baseline);
    if (typeof baseline === "string") return;
    for (const { sighting: occurrence, runs } of waiting) {
      const steps = runs.flatMap(({ lines }) => lines.flatMap(parseCommand));
      if (failsOnCleanTree(occurrence.failure, steps, baseline.uncommitted))
        recordPreexisting(context, occurrence.failure, baseline.head);
    }
  });
}

/**
 * Whether the line changes something before its last working step, as in `cp a b && npm test`. Files written
 * during such a line may be part of the fix, and not just the command's output.
 */
function writesFirst(steps: readonly LineStep[]): boolean {
  const commandAt = steps.findLastIndex(({ doesWork }) => doesWork);
  return steps.slice(0, commandAt).some(({ effect }) => effect !== "none" && effect !== "checks");
}

function updateOthersEpisodes({ board, agent }: AgentContext, steps: readonly LineStep[]): void {
  const effects = steps.map(({ effect }) => effect).filter((effect) => effect !== "none");
  if (effects.some((effect) => effect !== "changes" && effect !== "checks")) voidOthers(board, agent);
  else if (effects.length > 0) markOthersChanged(board, agent);
}
