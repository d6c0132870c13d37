// Decides which of the plans that the board knows a file or a text is a version of.

import { unnumbered } from "../outline-number.ts";
import { FORMATS, type Plan } from "../plan.ts";
import type { KnownPlan } from "../snapshot.ts";

interface Likeness {
  known: KnownPlan;
  isSameFile: boolean;
  /** How many tasks the known plan had at its last import. */
  size: number;
  /** How many titles the two have in common. */
  shared: number;
}

/** `candidates` are the known plans of its format. */
export function findPlan(
  plan: Plan,
  file: string | undefined,
  candidates: readonly KnownPlan[],
): KnownPlan | undefined {
  const titles = new Set(plan.tasks.map(({ title }) => unnumbered(title)));
  const [best] = candidates
    .map((known) => likenessOf(titles, file, known))
    .filter((likeness) => isVersion(plan, file, likeness))
    .sort((a, b) => Number(b.isSameFile) - Number(a.isSameFile) || b.shared - a.shared);
  return best?.known;
}

function likenessOf(titles: ReadonlySet<string>, file: string | undefined, known: KnownPlan): Likeness {
  const snapshots = [...known.snapshots.values()];
  return {
    known,
    isSameFile: file === known.file,
    size: snapshots.filter(({ hasLeft }) => !hasLeft).length,
    shared: snapshots.filter(({ title }) => titles.has(unnumbered(title))).length,
  };
}

function isVersion(
  plan: Plan,
  file: string | undefined,
  { known, isSameFile, size, shared }: Likeness,
): boolean {
  const isRetitled = Boolean(plan.title && known.title && plan.title !== known.title);
  const sharesMost = shared * 2 > size;
  if (FORMATS[plan.format].isTracker) return !isRetitled;
  // A file such as PLAN.md is often written anew for the next piece of work.
  if (isSameFile) return !isRetitled || sharesMost;
  if (isRetitled) return false;
  // Two plans may well share tasks such as "Write tests", so another file must have them all to be a copy.
  if (plan.format === "markdown" && file && known.file) return shared >= size;
  // Of two bare lists nothing is known but their titles, so one in common has to do.
  const areBareLists = !file && !known.file && plan.tasks.every(({ id }) => !id);
  return areBareLists ? shared > 0 : sharesMost;
}
