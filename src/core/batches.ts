/** Splits a list into batches of `size`. `start` is the index of a batch's first item. */
export function* batchesOf<Item>(
  items: readonly Item[],
  size: number,
): Generator<{ start: number; batch: Item[] }> {
  for (let start = 0; start < items.length; start += size)
    yield { start, batch: items.slice(start, start + size) };
}

/** Splits a list into the longest runs of neighbours in which no key comes twice. */
export function* distinctRuns<Item>(
  items: readonly Item[],
  keyOf: (item: Item) => string,
): Generator<Item[]> {
  const run = new Map<string, Item>();
  for (const item of items) {
    if (run.has(keyOf(item))) {
      yield [...run.values()];
      run.clear();
    }
    run.set(keyOf(item), item);
  }
  if (run.size > 0) yield [...run.values()];
}
