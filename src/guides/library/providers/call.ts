// Makes one request to a provider's OpenAI-compatible API, with a deadline, retries and readable errors.

import * as z from "zod/mini";
import { messageOf, WaysignError } from "../../../core/errors.ts";
import { errorCode } from "../../../core/files/files.ts";
import { clip, oneLine } from "../../../core/text/text.ts";
import { formatDuration, SECOND } from "../../../core/time/duration.ts";
import { retrying } from "../../../core/time/retry.ts";
import { PROVIDER } from "../limits.ts";
import { tryParseJson } from "../parse-json.ts";
import { modelSetting, type Provider } from "./provider.ts";

const TRANSIENT_STATUS = /^(408|409|429|5..)$/;
/** These statuses reject one request's input. Any other error would recur with the next request too. */
const INPUT_STATUS = /^(400|413|422)$/;
const DROPPED_CONNECTION_CODES = ["ECONNRESET", "EPIPE", "UND_ERR_SOCKET"];
const REASON_CHARS_MAX = 200;

const errorBody = z.object({
  error: z.union([z.string(), z.object({ message: z.optional(z.string()), code: z.optional(z.unknown()) })]),
});

class HttpStatusError extends Error {
  readonly status: string;
  /** How long to wait before a retry. Undefined if a retry would not help. */
  readonly pauseMs: number | undefined;

  constructor({ status, headers }: Response, body: string) {
    const error = errorBody.safeParse(tryParseJson(body)).data?.error;
    const { message, code } = typeof error === "object" ? error : { message: error, code: undefined };
    const pauseMs = retryAfterMs(headers);
    const wait =
      pauseMs >= SECOND ? `, and asks to wait ${formatDuration(Math.ceil(pauseMs / SECOND) * SECOND)}` : "";
    super(`it answered ${status}${wait}${message ? ` (${message})` : ""}`);
    this.status = String(status);
    // An account without credit also gets 429, with the code `insufficient_quota`. Waiting does not help
    // there.
    this.pauseMs = TRANSIENT_STATUS.test(this.status) && code !== "insufficient_quota" ? pauseMs : undefined;
  }
}

export async function callProvider<Answer>(
  provider: Provider,
  path: string,
  request: object,
  shape: z.ZodMiniType<Answer>,
  endMs = performance.now() + provider.deadlineMs,
): Promise<Answer> {
  const { url, model, deadlineMs } = provider;
  if (!url) throw providerFailed(provider, "`providers.url` is not set");
  const signal = AbortSignal.timeout(Math.max(0, Math.ceil(endMs - performance.now())));
  const address = new URL(url);
  address.pathname = `${address.pathname.replace(/\/$/, "")}/${path}`;

  function pauseFor(error: unknown): number | undefined {
    if (!(error instanceof HttpStatusError))
      return DROPPED_CONNECTION_CODES.includes(errorCode(causeOf(error))) ? 0 : undefined;
    return error.pauseMs !== undefined && performance.now() + error.pauseMs < endMs
      ? error.pauseMs
      : undefined;
  }
  const text = await retrying(() => post(provider, address, { model, ...request }, signal), pauseFor).catch(
    (error: unknown) => {
      const why = signal.aborted
        ? `it did not answer in ${formatDuration(deadlineMs)}`
        : messageOf(causeOf(error));
      throw providerFailed(
        provider,
        why,
        !(error instanceof HttpStatusError && INPUT_STATUS.test(error.status)),
      );
    },
  );
  const answer = shape.safeParse(tryParseJson(text));
  if (answer.success) return answer.data;
  throw providerFailed(provider, "its answer is not in the API's format");
}

async function post({ key }: Provider, address: URL, body: object, signal: AbortSignal): Promise<string> {
  const response = await fetch(address, {
    method: "POST",
    headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
    body: JSON.stringify(body),
    // Redirects are not followed, so that the user's text goes only to the address that they configured.
    redirect: "manual",
    signal,
  });
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of response.body ?? []) {
    bytes += chunk.length;
    if (bytes > PROVIDER.answerBytes) throw new Error("its answer is too large");
    chunks.push(chunk);
  }
  const text = Buffer.concat(chunks).toString();
  if (!response.ok) throw new HttpStatusError(response, text);
  return text;
}

/** The Retry-After header holds seconds or a date. OpenAI also sends `retry-after-ms`, which is preferred. */
function retryAfterMs(headers: Headers): number {
  const stated = headers.get("retry-after") ?? "";
  const ms = [
    Number(headers.get("retry-after-ms")),
    Number(stated) * SECOND,
    Date.parse(stated) - Date.now(),
  ];
  return ms.find((one) => one > 0 && Number.isFinite(one)) ?? 0;
}

/** The message of a `fetch` error is only "fetch failed". The real reason is in its `cause`. */
const causeOf = (error: unknown): unknown => (error instanceof Error && error.cause) || error;

/** `lasting` is true if the next request would fail too, and false if only this input was the problem. */
export function providerFailed({ role, redact }: Provider, why: string, lasting = true): WaysignError {
  return new WaysignError("provider_failed", {
    message: `The provider (${role}) failed: ${clip(oneLine(redact(why)), REASON_CHARS_MAX)}.`,
    next: `Check \`providers.url\`, \`${modelSetting(role)}\` and the key, with \`waysign doctor --query WORDS\`.`,
    details: { lasting },
  });
}

export const isProviderError = (error: unknown): error is WaysignError =>
  error instanceof WaysignError && error.code === "provider_failed";
