// Turns a call's answer into an HTTP response, for both the daemon and the service. `dump` is streamed as
// JSON Lines.
import { WaysignError } from "../../core/errors.ts";
import { withDeadline } from "../../core/time/retry.ts";
import type { Knowledge, KnowledgeMethod, RequestOf } from "../knowledge.ts";
import { QUERY_WAIT_MS } from "../limits.ts";
import type { PageLine } from "./send.ts";

type Explain = (error: unknown) => WaysignError;

export interface CallResponse {
  response: Response;
  /** Resolves when the call has ended. For a streamed answer that is later than the response begins. */
  finished: Promise<void>;
}

export async function respond(
  knowledge: Knowledge,
  method: KnowledgeMethod,
  request: unknown,
  explain: Explain,
): Promise<CallResponse> {
  if (method === "dump") return inPages(knowledge, request as RequestOf<"dump">, explain);
  return { response: Response.json(await knowledge[method](request as never)), finished: Promise.resolve() };
}

function inPages(knowledge: Knowledge, request: RequestOf<"dump">, explain: Explain): CallResponse {
  const { readable, writable } = new TextEncoderStream();
  const writer = writable.getWriter();
  // Each write has a deadline, so that a client that stops reading cannot hold the database's snapshot open.
  const write = (line: PageLine): Promise<void> =>
    withDeadline(writer.write(`${JSON.stringify(line)}\n`), QUERY_WAIT_MS, stalled);

  async function send(): Promise<void> {
    try {
      await knowledge.dump(request, async (records) => {
        for (const record of records) await write({ records: [record] });
      });
      await write({ end: true });
    } catch (error) {
      await write({ error: explain(error).toJSON() });
    }
    await writer.close();
  }
  return {
    response: new Response(readable, { headers: { "content-type": "application/x-ndjson" } }),
    finished: send().catch(() => void writer.abort().catch(() => {})),
  };
}

function stalled(): WaysignError {
  return new WaysignError("knowledge_unavailable", {
    message: "The backup's reader has stopped reading.",
    next: "Start the backup again.",
  });
}
