/** In order, each with the index of its first item. */
export function* batchesOf<Item>(
  items: readonly Item[],
  size: number,
): Generator<{ start: number; batch: Item[] }> {
  for (let start = 0; start < items.length; start += size)
    yield { start, batch: items.slice(start, start + size) };
}
