/** Splits a list into batches of `size`. `start` is the index of a batch's first item. */
export function* batchesOf<Item>(
  items: readonly Item[],
  size: number,
): Generator<{ start: number; batch: Item[] }> {
  for (let start = 0; start < items.length; start += size)
    yield { start, batch: items.slice(start, start + size) };
}
