// The waiters that the plugin keeps for its idle sessions. OpenCode never closes a conversation that its person
// has left, so only those that went idle last have one.
import type { HookAnswer, Payload } from "../event.ts";
import { askWaiter } from "../shared/ask-hook.ts";

const WAITERS_MAX = 4;

export class Waiters {
  /** In the order in which they were started. */
  readonly #running = new Map<string, AbortController>();

  /** Resolves with the waiter's answer, or with undefined if it was ended, or has ended without one. */
  async wait(session: string, payload: Payload): Promise<HookAnswer | undefined> {
    this.end(session);
    const controller = new AbortController();
    this.#running.set(session, controller);
    for (const old of [...this.#running.keys()].slice(0, -WAITERS_MAX)) this.end(old);
    const answer = await askWaiter(payload, controller.signal);
    if (controller.signal.aborted) return undefined;
    this.#running.delete(session);
    return answer;
  }

  end(session: string): void {
    this.#running.get(session)?.abort();
    this.#running.delete(session);
  }

  endAll(): void {
    for (const session of this.#running.keys()) this.end(session);
  }
}
