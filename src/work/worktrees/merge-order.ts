// Puts worktrees into an order for merging. It is pure: it knows neither git nor the board.

export interface MergeCandidate {
  path: string;
  /** The paths of the worktrees that must be merged before it. Those that are no candidates are ignored. */
  after: readonly string[];
  isReady: boolean;
  /** With how many other worktrees it conflicts. */
  rivals: number;
}

/**
 * A candidate comes after those that it needs. Among the free ones, the ready come first, and then those with
 * the fewest rivals: the worktree that clashes with many then resolves all of that once, and spares the
 * others. A tie keeps the given order. Worktrees that need each other in a cycle are ordered by the same
 * rules.
 */
export function mergeOrder<Candidate extends MergeCandidate>(candidates: readonly Candidate[]): Candidate[] {
  const needs = allNeeds(candidates);
  const waiting = candidates.toSorted((a, b) => Number(b.isReady) - Number(a.isReady) || a.rivals - b.rivals);
  const mustPrecede = (first: Candidate, second: Candidate): boolean =>
    needs(second.path, first.path) && !needs(first.path, second.path);
  const order: Candidate[] = [];
  while (waiting.length > 0) {
    const next = waiting.findIndex((one) => !waiting.some((other) => mustPrecede(other, one)));
    order.push(...waiting.splice(next, 1));
  }
  return order;
}

/** Returns a test for whether one worktree needs another, directly or through others. */
export function allNeeds(
  worktrees: readonly Pick<MergeCandidate, "path" | "after">[],
): (path: string, other: string) => boolean {
  const direct = new Map(worktrees.map(({ path, after }) => [path, after]));
  const all = new Map(
    worktrees.map(({ path, after }) => [path, reachable(after, (one) => direct.get(one) ?? [])]),
  );
  return (path, other) => all.get(path)?.has(other) ?? false;
}

/** Returns `start` and all that can be reached from it by following `next`. */
export function reachable<T>(start: Iterable<T>, next: (from: T) => Iterable<T>): Set<T> {
  const found = new Set(start);
  // A set's iterator also visits what is added on the way, and nothing twice.
  for (const one of found) for (const further of next(one)) found.add(further);
  return found;
}
