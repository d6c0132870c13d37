import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { JSONRPCMessage, RequestId } from "@modelcontextprotocol/sdk/types.js";

import { MIB } from "../../core/limits.ts";

/** A longer request ends the connection. A hook's request holds a tool's whole result, such as an image. */
const REQUEST_BYTES_MAX = 256 * MIB;

/** A transport that reports when an answer has been written out, since mail counts as read only then. */
export class ReceiptTransport extends StdioServerTransport {
  readonly #waiting = new Map<RequestId, (wasSent: boolean) => void>();

  constructor() {
    super(process.stdin, process.stdout, { maxBufferSize: REQUEST_BYTES_MAX });
  }

  /**
   * Resolves to true once this request's answer has been written, and to false if the request is cancelled
   * first.
   */
  receiptFor(id: RequestId, cancelled: AbortSignal): Promise<boolean> {
    if (cancelled.aborted) return Promise.resolve(false);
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
