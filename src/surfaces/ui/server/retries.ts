// Makes it safe to send a request again after its answer was lost. The page gives each action an
// `Idempotency-Key`, and repeats that key until it has had an answer.
import { WaysignError } from "../../../core/errors.ts";

/** Only the latest actions can still be waiting for an answer. */
const REMEMBERED_MAX = 200;

export class Retries {
  readonly #tries = new Map<string, { request: string; result: Promise<unknown> }>();

  /** Runs `perform`, unless a try with this key has succeeded or is about to. Then it returns that one's result. */
  once(key: string | undefined, request: string, perform: () => Promise<unknown>): Promise<unknown> {
    if (key === undefined) return perform();
    const earlier = this.#tries.get(key);
    const result = earlier?.result.then(
      (value) => (earlier.request === request ? value : Promise.reject(alreadyDone())),
      () =>
        this.#tries.get(key) === earlier
          ? this.#start(key, request, perform)
          : this.once(key, request, perform),
    );
    return result ?? this.#start(key, request, perform);
  }

  #start(key: string, request: string, perform: () => Promise<unknown>): Promise<unknown> {
    const result = perform();
    this.#tries.set(key, { request, result });
    const [oldest = key] = this.#tries.keys();
    if (this.#tries.size > REMEMBERED_MAX) this.#tries.delete(oldest);
    return result;
  }
}

function alreadyDone(): WaysignError {
  return new WaysignError("changed", {
    message: "Your earlier try was carried out after all, without what you have changed since.",
    next: "Nothing more was done. Look at its result first: another try now would count as a new one.",
  });
}
