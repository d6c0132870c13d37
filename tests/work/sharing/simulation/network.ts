// Holds requests and answers until the simulation delivers, repeats or loses them.
import { setTimeout as sleep } from "node:timers/promises";
import { unreachable } from "./machine.ts";

export class Network {
  /** A packet is a request until it has its `answer`. */
  packets = [];
  cutOff = new Set();
  #calls = new Set();
  #errors = [];
  #server;
  #note;

  constructor(server, note) {
    this.#server = server;
    this.#note = note;
  }

  /** Starts `work(send)` as a process of the machine. An error that it does not catch fails the test. */
  start(machine, work) {
    const call = { machine, isWaiting: false };
    const send = (request) =>
      new Promise((resolve, reject) => {
        if (this.cutOff.has(machine)) throw unreachable();
        const wake = (settle) => (outcome) => {
          call.isWaiting = false;
          settle(outcome);
        };
        call.isWaiting = true;
        this.packets.push({ machine, request, caller: { resolve: wake(resolve), reject: wake(reject) } });
      });
    this.#calls.add(call);
    work(send)
      .catch((error) => this.#errors.push(error))
      .finally(() => this.#calls.delete(call));
  }

  /** Waits until each call has ended or waits for a packet, so that a seed always gives the same order. */
  async settle() {
    await new Promise(setImmediate);
    while ([...this.#calls].some(({ isWaiting }) => !isWaiting)) await sleep(1);
    if (this.#errors.length > 0) throw this.#errors[0];
  }

  /** The requests among the packets reach the server together, and the answers reach their callers. */
  async deliver(packets) {
    const requests = packets.filter(({ answer }) => !answer);
    for (const packet of packets.filter(({ answer }) => answer)) {
      this.#remove(packet);
      packet.caller?.resolve(packet.answer);
      await this.settle();
    }
    if (requests.length === 0) return;
    const answers = await this.#server.take(requests.map(({ request }) => request));
    for (const [index, packet] of requests.entries()) {
      const [answer, [line] = []] = [answers[index], packet.request.proposal?.lines];
      if (answer.taskUid && answer.taskUid !== line.taskUid) this.#note("runner-up");
      packet.answer = answer;
      if (!packet.caller) this.#remove(packet);
    }
  }

  /** The caller gives up. With `isLate`, its request is still on the way. */
  lose(packet, { isLate = false } = {}) {
    const { caller, answer, request } = packet;
    if (answer?.verdict === "accepted" && request.proposal) this.#note("lost answer to a proposal");
    packet.caller = undefined;
    if (answer || !isLate) this.#remove(packet);
    caller?.reject(unreachable());
  }

  /** The request is sent again, as the database's driver does when it has not heard of a commit. */
  repeat(packet) {
    if (packet.answer) this.#note("repeated request");
    else this.packets.push({ ...packet, caller: undefined });
    packet.answer = undefined;
  }

  /** The machine's processes die. What they have sent may still arrive. */
  kill(machine) {
    for (const call of this.#calls) if (call.machine === machine) this.#calls.delete(call);
    for (const packet of this.packets) if (packet.machine === machine) packet.caller = undefined;
  }

  /** Delivers packets, oldest first, until none is left that passes the test. */
  async drain(test = (_packet) => true) {
    await this.settle();
    for (let left = 1000; this.packets.some(test); left--) {
      if (left === 0) throw new Error("the exchanges do not end");
      await this.deliver([this.packets.find(test)]);
    }
  }

  #remove(packet) {
    this.packets = this.packets.filter((other) => other !== packet);
  }
}
