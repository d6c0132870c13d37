import { basename } from "node:path";
import { expect, vi } from "vitest";
import { SOON } from "../support/sandbox.ts";
import { Conversation } from "./model/conversation.ts";

const PROMPT = "Look after the shop.";
const SUBAGENT_PROMPT = "Count the stock.";

export const hasEnded = ({ exitCode, signalCode }) => exitCode !== null || signalCode !== null;

/** One run of a real host. Each tool call returns what the model reads next. */
export class Session {
  /** The name that waysign should give it. */
  agent;
  #driver;
  #process;
  #conversations = [];
  #main;

  constructor(driver, cwd, spawn) {
    this.agent = `${driver.name}-${basename(cwd)}`;
    this.#driver = driver;
    this.#main = this.#converse(PROMPT);
    this.#process = spawn(PROMPT);
  }

  receive(request) {
    const conversation = this.#conversations.findLast(({ prompt }) => request.opening.includes(prompt));
    conversation.receive(request);
  }

  read() {
    return this.#main.read();
  }

  shell(command) {
    return this.#main.exchange(this.#driver.shell(command));
  }

  mcp(tool, input = {}) {
    return this.#main.exchange(this.#driver.mcp(tool, input));
  }

  async edit(path, from, to) {
    if (this.#driver.read) await this.#main.exchange(this.#driver.read(path));
    return this.#main.exchange(this.#driver.edit(path, from, to));
  }

  /** Starts a subagent, and returns the model's side of its work. */
  async delegate() {
    const conversation = this.#converse(SUBAGENT_PROMPT);
    await this.#main.reply(this.#driver.delegate(SUBAGENT_PROMPT));
    return conversation;
  }

  endTurn() {
    return this.#main.reply({ text: "Done." });
  }

  get hasRequest() {
    return this.#main.hasRequest;
  }

  /** Ends the turn, and expects the host to exit well without another request. */
  async finish() {
    await this.endTurn();
    await vi.waitUntil(() => this.#hasEnded() || this.hasRequest, SOON);
    if (this.hasRequest) expect.fail(`The host went on with:\n${await this.read()}`);
    expect(this.#process.child.exitCode, this.#report()).toBe(0);
  }

  #converse(prompt) {
    const host = { hasEnded: () => this.#hasEnded(), report: () => this.#report() };
    this.#conversations.push(new Conversation(prompt, host));
    return this.#conversations.at(-1);
  }

  #hasEnded() {
    return hasEnded(this.#process.child);
  }

  #report() {
    const { stdout, stderr } = this.#process.output;
    return `${this.#driver.name} ${this.#hasEnded() ? "has ended" : "still runs"}, and printed:\n${stdout}${stderr}`;
  }
}
