/** Time since work last ended. Counted from its start, a slow call would end the daemon under its own caller. */
export class IdleClock {
  #runningJobs = 0;
  #sinceMs = performance.now();

  get idleMs(): number {
    return this.#runningJobs > 0 ? 0 : performance.now() - this.#sinceMs;
  }

  restart(): void {
    this.#sinceMs = performance.now();
  }

  async pausedFor<T>(job: () => Promise<T>): Promise<T> {
    this.#runningJobs++;
    try {
      return await job();
    } finally {
      this.#runningJobs--;
      this.restart();
    }
  }
}
