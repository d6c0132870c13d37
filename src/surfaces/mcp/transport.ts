import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { JSONRPCMessage, RequestId } from "@modelcontextprotocol/sdk/types.js";

/** Tells when an answer has left, since mail counts as read only then. */
export class ReceiptTransport extends StdioServerTransport {
  readonly #waiting = new Map<RequestId, (wasSent: boolean) => void>();

  /** False for a request that is cancelled first, which gets no answer. */
  receiptFor(id: RequestId, cancelled: AbortSignal): Promise<boolean> {
    return new Promise<boolean>((resolve) => {
      this.#waiting.set(id, resolve);
      cancelled.addEventListener("abort", () => resolve(false));
    }).finally(() => this.#waiting.delete(id));
  }

  override async send(message: JSONRPCMessage): Promise<void> {
    const wasSent = await new Promise<boolean>((resolve) => {
      process.stdout.write(`${JSON.stringify(message)}\n`, (error) => resolve(!error));
    });
    if (!("method" in message) && message.id !== undefined) this.#waiting.get(message.id)?.(wasSent);
  }
}
