interface Waiter<Item, Result> {
  item: Item;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/**
 * Runs one batch at a time for each key. An item that arrives during a batch waits for the next, with all others
 * that have arrived by then. So a lone item waits for nothing, and under load many share one round trip.
 */
export class Batcher<Item, Result> {
  readonly #work: (key: string, items: Item[]) => Promise<PromiseSettledResult<Result>[]>;
  readonly #sizeMax: number;
  readonly #queues = new Map<string, Waiter<Item, Result>[]>();

  /** `work` gives an outcome for each item, in their order. If it throws, all of them fail. */
  constructor(
    work: (key: string, items: Item[]) => Promise<PromiseSettledResult<Result>[]>,
    sizeMax: number,
  ) {
    this.#work = work;
    this.#sizeMax = sizeMax;
  }

  run(key: string, item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      const waiter = { item, resolve, reject };
      if (!this.#queues.get(key)?.push(waiter)) void this.#drain(key, [waiter]);
    });
  }

  async #drain(key: string, queue: Waiter<Item, Result>[]): Promise<void> {
    this.#queues.set(key, queue);
    while (queue.length > 0) {
      const batch = queue.splice(0, this.#sizeMax);
      const outcomes = await this.#work(
        key,
        batch.map(({ item }) => item),
      ).catch((reason: unknown) => batch.map(() => ({ status: "rejected" as const, reason })));
      for (const [index, outcome] of outcomes.entries()) {
        if (outcome.status === "fulfilled") batch[index]?.resolve(outcome.value);
        else batch[index]?.reject(outcome.reason);
      }
    }
    this.#queues.delete(key);
  }
}

export const fulfilled = <Result>(value: Result): PromiseFulfilledResult<Result> => ({
  status: "fulfilled",
  value,
});
