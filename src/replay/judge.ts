// Walks each project in time order, and holds what would have been suggested against the fix that followed.
import { type Progress, progressBar } from "../base/progress.ts";
import { repeats, type Traces } from "../learning/changes/applied.ts";
import type { EntryOf, Journal } from "./journal.ts";
import { Suggester, type Suggestion } from "./suggest.ts";

const TOP = 3;

/** A share of cases, and null without any. */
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

class Tally {
  projects = 0;
  fixes = 0;
  readonly confidence = { high: 0, likely: 0, tentative: 0, none: 0 };
  readonly repeatHit = new Rate();
  readonly top1 = new Rate();
  readonly top3 = new Rate();
  readonly falsePositive = new Rate();
  readonly noMatch = new Rate();
  readonly collision = new Rate();
  readonly leakage = new Rate();
}

export function judge(journal: Journal, progress: Progress) {
  const tally = new Tally();
  const total = journal.size;
  let walk: { project: string; suggester: Suggester } | undefined;
  let done = 0;
  for (const entry of journal.inOrder()) {
    progress(`Judging ${progressBar(done++, total)}`);
    if (walk?.project !== entry.project) {
      walk = { project: entry.project, suggester: new Suggester(journal) };
      tally.projects++;
    }
    if (entry.kind === "failure") judgeFailure(tally, journal, entry, walk.suggester.suggest(entry));
    if (entry.kind !== "fix") continue;
    walk.suggester.learn(entry);
    tally.fixes++;
    const earlier = journal.fixesBefore(entry.project, entry.sighting.failure.fingerprint, entry.atMs);
    if (earlier.length > 0)
      tally.collision.count(!earlier.some(({ change }) => overlaps(change, entry.change)));
  }
  return {
    projects: tally.projects,
    error_events: tally.noMatch.cases,
    repeat_failures: tally.repeatHit.cases,
    fixes_observed: tally.fixes,
    judged: tally.top1.cases,
    repeat_failure_hit_rate: tally.repeatHit.value,
    top1_hit_rate: tally.top1.value,
    top3_hit_rate: tally.top3.value,
    false_positive_rate: tally.falsePositive.value,
    no_match_rate: tally.noMatch.value,
    collision_rate: tally.collision.value,
    scope_leakage: tally.leakage.value,
    confidence: tally.confidence,
  };
}

function judgeFailure(
  tally: Tally,
  journal: Journal,
  failure: EntryOf<"failure">,
  suggestion: Suggestion | undefined,
): void {
  tally.confidence[suggestion?.confidence ?? "none"]++;
  tally.noMatch.count(!suggestion);
  if (journal.isRepeat(failure)) tally.repeatHit.count(suggestion?.confidence === "high");
  if (!suggestion) return;
  tally.leakage.count(suggestion.fixes.some(({ project }) => project !== failure.project));

  const followed = journal.fixOf(failure);
  if (!followed) return;
  const rank = suggestion.fixes.slice(0, TOP).findIndex(({ change }) => repeats(change, followed.change));
  tally.top1.count(rank === 0);
  tally.top3.count(rank >= 0);
  if (suggestion.confidence !== "tentative") tally.falsePositive.count(rank < 0);
}

function overlaps(a: Traces, b: Traces): boolean {
  return (
    a.files.some((file) => b.files.includes(file)) ||
    a.commands.some((command) => b.commands.includes(command))
  );
}
