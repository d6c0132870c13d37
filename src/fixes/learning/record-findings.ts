// Writes the findings of `advanceEpisodes` to the board: new fixes, votes on known fixes, retries and
// pre-existing failures.
import { sessionOf } from "../../../coord/agents/agent.ts";
import { exactKeysOf } from "../../fingerprint/causes/keys.ts";
import { type CommandDifference, type FixChange, fixKindOf } from "../../knowledge/model/change.ts";
import type { Occurrence } from "../../knowledge/model/events.ts";
import type { Fix } from "../../knowledge/model/fixes.ts";
import { wasHitByOthers } from "../board-copy/failures/latest-occurrences.ts";
import { fixById, fixesByCause } from "../board-copy/fixes/fix-copy.ts";
import { isInUse } from "../board-copy/fixes/offer.ts";
import { emit, sourceOf } from "../recording/emit.ts";
import { observedFix, observedFixId } from "../recording/observed-fix.ts";
import { castObservedVote, hasFailedFor } from "../recording/votes.ts";
import type { EpisodeFinding } from "./analysis/types.ts";
import { hasPatch } from "./changes/patch-fits.ts";
import { completesFix, followsFix } from "./changes/was-applied.ts";
import { hasDifference } from "./commands/command-fix.ts";
import { commandWordsOf } from "./commands/command-words.ts";
import type { LineStep } from "./commands/shell-line.ts";
import { fingerprintOf } from "./episodes/episode.ts";
import { WORTH_EXPLAINING } from "./limits.ts";
import { endPreexisting, recordPreexisting } from "./preexisting.ts";
import type { AgentContext } from "./worktree.ts";

type ResolvedFinding = EpisodeFinding & { kind: "resolved" };

/** What was recorded for a failure that an agent has got past. */
export interface ResolvedEpisode {
  finding: ResolvedFinding;
  /** The known fixes that the agent has applied. */
  followed: Fix[];
  /** The new fix, if one was learned. */
  learned?: Fix;
}

/** Records one finding. Returns a result only for a resolved episode. */
export function recordFinding(context: AgentContext, finding: EpisodeFinding): ResolvedEpisode | undefined {
  const { board, agent } = context;
  switch (finding.kind) {
    case "resolved":
      return recordResolution(context, finding);
    case "came_back":
      for (const { fix } of fixesByCause(board, finding.episode.sighting.failure))
        if (finding.episode.shown.includes(fix.versionId) && wasAppliedInFull(fix, finding))
          castObservedVote(board, agent, fix, "failure");
      break;
    // Something that the agent did may have helped, but there is no evidence yet.
    case "unproven":
      learnIfAgreed(context, finding.episode.sighting, { ...finding.draft, tookMs: 0 });
      break;
    case "preexisting":
      recordPreexisting(context, finding.failure);
      break;
    case "retried": {
      const source = sourceOf(agent, board.runtime.clock.now().wallMs);
      emit(board, {
        kind: "retry",
        payload: { ...source, fingerprint: fingerprintOf(finding.episode), passed: finding.passed },
      });
    }
  }
  return undefined;
}

/** Whether to ask the agent why its fix works: the fix is a new patch that took several tries. */
export function isWorthExplaining({ finding: { episode, tookMs }, learned }: ResolvedEpisode): boolean {
  const tookLong =
    episode.tries >= WORTH_EXPLAINING.tries || (episode.tries > 1 && tookMs >= WORTH_EXPLAINING.ms);
  return tookLong && learned?.change?.kind === "patch" && learned.change.doubt !== "tests_weakened";
}

function recordResolution(context: AgentContext, finding: ResolvedFinding): ResolvedEpisode {
  const { board, agent } = context;
  const { episode, causes, draft, unproven = [], tookMs, base } = finding;
  const occurrence = { ...episode.sighting, failure: { ...episode.sighting.failure, causes } };
  const known = fixesByCause(board, occurrence.failure).map(({ fix }) => fix);
  // A change that skips or weakens tests makes them pass without fixing anything.
  const keepsTests = draft?.doubt !== "tests_weakened";
  // A fix that has already failed for this agent gets no credit for the pass, even if it is still applied.
  const followed = known.filter(
    (fix) => keepsTests && wasFollowed(fix, finding, context) && !hasFailedFor(board, agent, fix),
  );
  for (const fix of followed) castObservedVote(board, agent, fix, "success");
  for (const fix of known)
    if (episode.shown.includes(fix.versionId) && !followed.includes(fix))
      castObservedVote(board, agent, fix, "unknown");
  if (keepsTests && draft?.kind !== "command") endPreexisting(context, exactKeysOf(occurrence.failure));

  // Nothing new is learned if the agent followed a known fix. The exception is a patch that is not offered,
  // which must not block a better one.
  const isKnown = followed.some(
    (fix) =>
      isInUse(fix, board.runtime.clock.now().wallMs) ||
      (fixKindOf(fix.change) === draft?.kind && draft.kind !== "patch"),
  );
  // A failure without a cause could not be recognised again, so no fix is stored for it.
  if (isKnown || causes.length === 0) return { finding, followed };
  for (const one of unproven) learnIfAgreed(context, occurrence, { ...one, tookMs });
  return {
    finding,
    followed,
    learned: draft && learn(context, occurrence, { ...draft, tookMs, base }),
  };
}

/**
 * Whether what the agent did to get past the failure amounts to this known fix. Each kind of fix has its own
 * test.
 */
function wasFollowed(
  fix: Fix,
  { work, draft, step, hasMerged }: ResolvedFinding,
  { worktree }: AgentContext,
): boolean {
  const { change } = fix;
  // A commit fix (`arrival` names the commit) says to rebase or merge, so having done that is enough.
  if (change?.arrival) return hasMerged === true;
  // A command fix is compared with the difference between the agent's own failing and passing commands.
  if (change?.difference) {
    const [known, own] = [change.difference, draft?.difference];
    // "Quote the pattern" counts whichever pattern the agent quoted.
    if (known.quoted !== undefined) return own?.quoted !== undefined;
    // "Run it from the top of the worktree" is stored as an empty folder.
    if (known.folder === "") return own?.folder === "";
    // If the known fix only drops a word and the agent put another word in its place, the agent found a
    // different fix.
    const isOther = known.added.length === 0 && (own?.added.length ?? 0) > 0;
    return own !== undefined && !isOther && ranWithDifference(known, step);
  }
  // A patch or a set-up fix counts if the agent made it by hand, or if a merge has brought the patch.
  if (change && hasMerged && worktree && hasPatch(change, worktree)) return true;
  return followsFix(fix, {
    ...work,
    commands: [...work.commands, ...(draft?.difference && step ? [step.text(), ...draft.commands] : [])],
  });
}

function wasAppliedInFull(fix: Fix, { work, step }: EpisodeFinding & { kind: "came_back" }): boolean {
  const { difference, arrival } = fix.change ?? {};
  return difference ? ranWithDifference(difference, step) : !arrival && completesFix(fix, work);
}

function ranWithDifference(difference: CommandDifference, step: LineStep | undefined): boolean {
  const commandWords = step && commandWordsOf(step.line());
  return commandWords !== undefined && hasDifference(difference, commandWords, step?.folder ?? "");
}

/**
 * Learns a change without evidence once a second session makes it too. Until then the board keeps only the id
 * that the fix would have.
 */
function learnIfAgreed(context: AgentContext, occurrence: Occurrence, change: FixChange): void {
  const { board, agent } = context;
  if (exactKeysOf(occurrence.failure).length === 0) return;
  const id = observedFixId(context.projectId(), occurrence, change);
  const known = fixById(board, id);
  if (known) {
    castObservedVote(board, agent, known, "success");
    return;
  }
  board.run(
    "INSERT OR IGNORE INTO unproven_fixes VALUES (?, ?, ?)",
    id,
    sessionOf(agent),
    board.runtime.clock.now().wallMs,
  );
  if (board.run("DELETE FROM unproven_fixes WHERE id = ? AND agent_id != ?", id, sessionOf(agent)) > 0)
    learn(context, occurrence, change, true);
}

function learn(
  context: AgentContext,
  occurrence: Occurrence,
  change: FixChange,
  isAgreed = false,
): Fix | undefined {
  const { board, agent, settings } = context;
  const nowMs = board.runtime.clock.now().wallMs;
  const isNeededByOthers = isAgreed || wasHitByOthers(board, agent, occurrence.failure);
  const observed = {
    projectId: context.projectId(),
    occurrence,
    change,
    source: sourceOf(agent, nowMs),
    authorId: agent.id,
    isNeededByOthers,
  };
  const payload = observedFix(observed, settings, nowMs);
  if (fixById(board, payload.fixId)) return undefined;
  emit(board, { kind: "fix", payload });
  return fixById(board, payload.fixId);
}
