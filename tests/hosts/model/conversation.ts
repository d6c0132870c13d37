import { vi } from "vitest";
import { SOON } from "../../support/sandbox.ts";

/** The model's side of one agent's work. The host waits for each reply, so a test can act between two. */
export class Conversation {
  prompt;
  #host;
  #waiting = [];
  #repliedAtMs = 0;
  /** From the last reply until the request that followed it. */
  turnaroundMs = 0;

  /** `host` tells whether the host `hasEnded()`, and gives its `report()` for a failure's message. */
  constructor(prompt, host) {
    this.prompt = prompt;
    this.#host = host;
  }

  receive(request) {
    this.turnaroundMs = performance.now() - this.#repliedAtMs;
    this.#waiting.push(request);
  }

  /** What is new to the model in the request that waits for a reply. */
  async read() {
    await vi.waitUntil(() => this.hasRequest || this.#host.hasEnded(), SOON).catch(() => {});
    if (!this.hasRequest) throw new Error(`The model got no request. ${this.#host.report()}`);
    return this.#waiting[0].news;
  }

  async reply(said) {
    await this.read();
    this.#repliedAtMs = performance.now();
    this.#waiting.shift().reply(said);
  }

  /** Replies, and returns what is new in the very next request. */
  async exchange(said) {
    await this.reply(said);
    return this.read();
  }

  get hasRequest() {
    // A host that its person interrupts hangs up.
    this.#waiting = this.#waiting.filter((request) => !request.isAbandoned());
    return this.#waiting.length > 0;
  }
}
