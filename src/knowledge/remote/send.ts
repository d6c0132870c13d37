import { type ClientRequest, type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";
import { type ErrorJson, WaysignError } from "../../core/errors.ts";
import { linesOf } from "../../fingerprint/collection/stream-lines.ts";
import { connectionDenied, isConnectionDenied } from "../connection-denied.ts";
import type { BackupRecord, TakePage } from "../model/backup-records.ts";
import type { Send } from "./client.ts";

/** One line of a streamed answer. Without the final `end` line, the answer was cut off. */
export type PageLine = { records: BackupRecord[] } | { end: true } | { error: ErrorJson };

/** Thrown for an HTTP response that does not come from waysign, such as a proxy's error page. */
export class ForeignAnswer extends Error {
  readonly status: number;

  constructor(status: number) {
    super(`it answers with HTTP ${status}, and not as waysign does`);
    this.status = status;
  }
}

export function socketSender(socketPath: string): Send {
  const send = senderOver((path, signal) =>
    request({ socketPath, path, method: "POST", agent: false, signal }),
  );
  return <Answer>(path: string, body: unknown, waitMs: number, take?: TakePage) =>
    send<Answer>(path, body, waitMs, take).catch((error: unknown) => {
      throw isConnectionDenied(error) ? connectionDenied("the daemon", error) : error;
    });
}

/**
 * Builds a `Send` from a function that opens HTTP requests. It rejects with a WaysignError if the other end
 * refused the call, and with the underlying error for anything else.
 */
export function senderOver(open: (path: string, signal: AbortSignal) => ClientRequest): Send {
  return async <Answer>(path: string, body: unknown, waitMs: number, take?: TakePage) => {
    const silence = new AbortController();
    const deadline = setTimeout(() => silence.abort(), waitMs);
    try {
      const reply = await new Promise<IncomingMessage>((resolve, reject) => {
        const call = open(path, silence.signal).setHeader("content-type", "application/json");
        call.on("response", resolve).on("error", reject).end(JSON.stringify(body));
      });
      if (!take || reply.statusCode !== 200)
        return answerOf<Answer>(reply.statusCode ?? 0, await text(reply));
      return (await readPages(reply, take, () => deadline.refresh())) as Answer;
    } finally {
      clearTimeout(deadline);
    }
  };
}

function answerOf<Answer>(status: number, json: string): Answer {
  const answer = parsed<Answer & { error?: ErrorJson }>(status, json);
  if (status === 200) return answer;
  throw answer?.error?.code && answer.error.next
    ? WaysignError.fromJSON(answer.error)
    : new ForeignAnswer(status);
}

async function readPages(reply: IncomingMessage, take: TakePage, onBytes: () => void): Promise<void> {
  for await (const json of linesOf(reply, onBytes)) {
    if (!json) break;
    const line = parsed<PageLine>(200, json);
    if ("end" in line) return;
    if ("error" in line) throw WaysignError.fromJSON(line.error);
    await take(line.records);
  }
  throw new Error("its answer broke off");
}

function parsed<Value>(status: number, json: string): Value {
  try {
    return JSON.parse(json) as Value;
  } catch {
    throw new ForeignAnswer(status);
  }
}
