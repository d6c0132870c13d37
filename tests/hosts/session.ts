import { basename } from "node:path";
import { expect, vi } from "vitest";
import { SOON } from "../support/sandbox.ts";
import { Conversation } from "./model/conversation.ts";

export const hasEnded = ({ exitCode, signalCode }) => exitCode !== null || signalCode !== null;

/** One conversation with a real host. Each tool call returns what the model reads next. */
export class Session {
  /** The name that waysign should give it. */
  agent;
  #driver;
  #number;
  /** A process with its output, or a terminal. */
  #host;
  #conversations = [];
  #main;

  /** Its `number` goes into its prompts, by which the model knows whose request it has. */
  constructor(driver, cwd, number) {
    this.agent = `${driver.name}-${basename(cwd)}`;
    this.#driver = driver;
    this.#number = number;
    this.#main = this.#converse(`Look after shop ${number}.`);
  }

  async begin(launch) {
    this.#host = await launch(this.#main.prompt);
    await this.read();
  }

  owns(request) {
    return this.#conversationOf(request) !== undefined;
  }

  receive(request) {
    (this.#conversationOf(request) ?? this.#main).receive(request);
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
  async delegate(options = {}) {
    const conversation = this.#converse(`Count the stock of shop ${this.#number}.`);
    await this.#main.reply(this.#driver.delegate(conversation.prompt, options));
    return conversation;
  }

  reply(said) {
    return this.#main.reply(said);
  }

  endTurn() {
    return this.#main.reply({ text: "Done." });
  }

  get turnaroundMs() {
    return this.#main.turnaroundMs;
  }

  get hasRequest() {
    return this.#main.hasRequest;
  }

  /** Ends the turn, and expects the host to exit well without another request. */
  async finish() {
    await this.endTurn();
    await vi.waitUntil(() => this.#hasEnded() || this.hasRequest, SOON);
    if (this.hasRequest) expect.fail(`The host went on with:\n${await this.read()}`);
    expect(this.#host.child.exitCode, this.#report()).toBe(0);
  }

  #conversationOf({ opening }) {
    return this.#conversations.findLast(({ prompt }) => opening.includes(prompt));
  }

  #converse(prompt) {
    const host = { hasEnded: () => this.#hasEnded(), report: () => this.#report() };
    this.#conversations.push(new Conversation(prompt, host));
    return this.#conversations.at(-1);
  }

  #hasEnded() {
    return this.#host.child !== undefined && hasEnded(this.#host.child);
  }

  #report() {
    if (!this.#host.child) return `The terminal shows:\n${this.#host.screen}`;
    const { stdout, stderr } = this.#host.output;
    return `${this.#driver.name} ${this.#hasEnded() ? "has ended" : "still runs"}, and printed:\n${stdout}${stderr}`;
  }
}
