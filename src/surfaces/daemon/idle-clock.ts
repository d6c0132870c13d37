/**
 * Measures the time since the last job ended. If it counted from a job's start, the daemon could exit as idle
 * in the middle of a slow call.
 */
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
