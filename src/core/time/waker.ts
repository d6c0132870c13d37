/**
 * A sleep that an event can cut short. If `wake` is called while nobody sleeps, the next sleep ends at once.
 */
export class Waker {
  #isWoken = false;
  #endSleep: (() => void) | undefined;

  readonly wake = (): void => {
    this.#isWoken = true;
    this.#endSleep?.();
  };

  /** Returns whether it was woken, and false when the time ran out. */
  async wait(ms: number): Promise<boolean> {
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      this.#endSleep = resolve;
      timer = setTimeout(resolve, this.#isWoken ? 0 : ms);
    });
    clearTimeout(timer);
    const wasWoken = this.#isWoken;
    this.#isWoken = false;
    return wasWoken;
  }
}
