const GROWTH = 4;

/**
 * Gives the first `wanted` items that pass a filter which their source cannot apply. It asks the source for
 * longer and longer lists, of at most `limitMax`, until enough pass or the source has no more.
 */
export async function fetchEnough<Item>(
  fetch: (limit: number) => Promise<Item[]>,
  passes: (item: Item) => boolean,
  { wanted, limitMax }: { wanted: number; limitMax: number },
): Promise<Item[]> {
  for (let limit = Math.min(wanted, limitMax); ; limit = Math.min(limit * GROWTH, limitMax)) {
    const items = await fetch(limit);
    const passed = items.filter(passes);
    if (passed.length >= wanted || items.length < limit || limit === limitMax) return passed.slice(0, wanted);
  }
}
