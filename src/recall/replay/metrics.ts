// The figures that `replay` reports. They compare the fixes that waysign would have suggested for each
// failure with what the agent then really did.

import type { Agent } from "../../../coord/agents/agent.ts";
import type { Board } from "../../../coord/board.ts";
import { BoundedMap } from "../../../hooks/shared/transcript-rows.ts";
import { failureOnBoard } from "../../fixes/board-copy/failures/failures.ts";
import { fixesFor } from "../../fixes/board-copy/fixes/fix-copy.ts";
import { fingerprintOf } from "../../fixes/learning/episodes/episode.ts";
import type { ResolvedEpisode } from "../../fixes/learning/record-findings.ts";
import type { KnownFix } from "../../fixes/matching/known-fixes.ts";
import type { FixAttempt } from "../../knowledge/model/change.ts";
import type { Occurrence } from "../../knowledge/model/events.ts";

const TOP = 3;

/** The share of cases that were hits. Its value is null while there are no cases. */
class Rate {
  hits = 0;
  cases = 0;

  count(isHit: boolean): void {
    this.hits += Number(isHit);
    this.cases++;
  }

  get value(): number | null {
    return this.cases === 0 ? null : this.hits / this.cases;
  }
}

export class ReplayMetrics {
  #fixes = 0;
  readonly #confidence = { high: 0, likely: 0, tentative: 0, none: 0 };
  readonly #repeatHit = new Rate();
  readonly #top1 = new Rate();
  readonly #top3 = new Rate();
  readonly #falsePositive = new Rate();
  readonly #noMatch = new Rate();
  readonly #collision = new Rate();
  /**
   * The fixes that were suggested, by agent and fingerprint. Each is kept until that agent gets past the
   * failure.
   */
  readonly #suggested = new BoundedMap<{ fixIds: string[]; isConfident: boolean }>();

  /** Call this before the failure is recorded, or every failure would count as a repeat. */
  countFailure(board: Board, agent: Agent, { failure }: Occurrence, known: readonly KnownFix[]): void {
    const fitting = known.filter(({ misfit }) => !misfit);
    const suggested = fitting.length > 0 ? fitting : known;
    const confidence = confidenceIn(known, fitting);
    this.#confidence[confidence]++;
    this.#noMatch.count(confidence === "none");
    if (failureOnBoard(board, failure.fingerprint))
      this.#repeatHit.count(known.some(({ by }) => by === "fingerprint"));
    const suggestion = { fixIds: suggested.map(({ fix }) => fix.id), isConfident: fitting.length > 0 };
    if (suggested.length > 0) this.#suggested.set(`${agent.id} ${failure.fingerprint}`, suggestion);
  }

  /** Counts how the agent got past a failure, and whether that was one of the suggested fixes. */
  countFix(
    board: Board,
    agent: Agent,
    { finding: { episode, draft }, followed, learned }: ResolvedEpisode,
  ): void {
    const fingerprint = fingerprintOf(episode);
    const suggestion = this.#suggested.take(`${agent.id} ${fingerprint}`);
    if (!draft || (!learned && followed.length === 0)) return;
    this.#fixes++;
    const followedIds = new Set(followed.map(({ id }) => id));
    const earlier = fixesFor(board, fingerprint).filter(({ id }) => id !== learned?.id);
    if (earlier.length > 0)
      this.#collision.count(!earlier.some((fix) => followedIds.has(fix.id) || overlaps(fix.change, draft)));
    if (!suggestion) return;
    const rank = suggestion.fixIds.slice(0, TOP).findIndex((id) => followedIds.has(id));
    this.#top1.count(rank === 0);
    this.#top3.count(rank >= 0);
    if (suggestion.isConfident) this.#falsePositive.count(rank < 0);
  }

  get figures() {
    return {
      error_events: this.#noMatch.cases,
      repeat_failures: this.#repeatHit.cases,
      fixes_observed: this.#fixes,
      judged: this.#top1.cases,
      repeat_failure_hit_rate: this.#repeatHit.value,
      top1_hit_rate: this.#top1.value,
      top3_hit_rate: this.#top3.value,
      false_positive_rate: this.#falsePositive.value,
      no_match_rate: this.#noMatch.value,
      collision_rate: this.#collision.value,
      // Each project is replayed on a board of its own, so no suggestion can come from another project.
      scope_leakage: this.#noMatch.hits === this.#noMatch.cases ? null : 0,
      confidence: this.#confidence,
    };
  }
}

function overlaps(one: FixAttempt | undefined, other: FixAttempt): boolean {
  return [...(one?.files ?? []), ...(one?.commands ?? [])].some(
    (part) => other.files.includes(part) || other.commands.includes(part),
  );
}

function confidenceIn(
  known: readonly KnownFix[],
  fitting: readonly KnownFix[],
): "high" | "likely" | "tentative" | "none" {
  if (fitting.length === 0) return known.length > 0 ? "tentative" : "none";
  return fitting.some(({ by }) => by === "fingerprint") ? "high" : "likely";
}
