// Runs one kind of lasting job, such as the radar, once for each board that has asked for it.
import type { Log } from "../../core/log.ts";
import { explainFault } from "../../core/workspace/faults.ts";
import type { DaemonJob, LastingJob } from "../../knowledge/daemon/paths.ts";
import { setJobRunning } from "../../knowledge/daemon/running-jobs.ts";

/** It returns when the board no longer needs it, or at the signal. */
export type JobRunner = (job: DaemonJob, signal: AbortSignal) => Promise<void>;

export class LastingJobs {
  readonly #kind: LastingJob;
  readonly #run: JobRunner;
  readonly #log: Log;
  readonly #running = new Map<string, { job: DaemonJob; ended: Promise<void> }>();
  readonly #stopping = new AbortController();

  constructor(kind: LastingJob, run: JobRunner, log: Log) {
    this.#kind = kind;
    this.#run = run;
    this.#log = log;
  }

  get isBusy(): boolean {
    return this.#running.size > 0;
  }

  /** Takes the jobs of its own kind. */
  add(jobs: readonly DaemonJob[]): void {
    for (const job of jobs.filter((one) => one.job === this.#kind)) {
      setJobRunning(job.board, this.#kind, true);
      if (!this.#running.has(job.board)) this.#running.set(job.board, { job, ended: this.#serve(job) });
    }
  }

  /** Returns the jobs that were cut short. */
  async stop(): Promise<DaemonJob[]> {
    const running = [...this.#running.values()];
    this.#stopping.abort();
    await Promise.all(running.map(({ ended }) => ended));
    return running.map(({ job }) => job);
  }

  async #serve(job: DaemonJob): Promise<void> {
    const { signal } = this.#stopping;
    try {
      await this.#run(job, signal);
      setJobRunning(job.board, this.#kind, false);
    } catch (error) {
      // After a fault the state file stays until it is outdated, or every hook would start the job again.
      if (signal.aborted) setJobRunning(job.board, this.#kind, false);
      else this.#log(`${this.#kind} of ${job.board}: ${explainFault(error).message}`);
    } finally {
      this.#running.delete(job.board);
    }
  }
}
