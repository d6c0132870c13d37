// The client for a team's service. If the service cannot be reached, the call fails: there is no fallback to
// another knowledge base.

import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { messageOf, WaysignError } from "../../core/errors.ts";
import { errorCode } from "../../core/files/files.ts";
import { SECOND } from "../../core/time/duration.ts";
import { retrying } from "../../core/time/retry.ts";
import { connectionDenied, isConnectionDenied } from "../connection-denied.ts";
import type { OpenKnowledge } from "../knowledge.ts";
import { CONNECT_WAIT_MS } from "../limits.ts";
import type { TakePage } from "../model/backup-records.ts";
import { HEALTH_ROUTE, remoteKnowledge, type Send } from "./client.ts";
import { ForeignAnswer, senderOver } from "./send.ts";

export interface ServiceOptions {
  token?: string;
  /** The path of a private certificate authority's certificate. */
  caFile?: string;
}

/** A proxy answers with these while the service behind it restarts, so the call is retried. */
const TRANSIENT_STATUS = [502, 503, 504];
const DROPPED = ["ECONNRESET", "EPIPE"];

export function serviceKnowledge(url: string, { token, caFile }: ServiceOptions): OpenKnowledge {
  const protocol = url.startsWith("https:") ? https : http;
  const agent = new protocol.Agent({ keepAlive: true, ca: caFile && authority(caFile) });
  const send = senderOver((path, signal) => {
    const headers = token ? { authorization: `Bearer ${token}` } : {};
    return protocol.request(url + path, { method: "POST", agent, signal, headers });
  });
  let isReached = false;
  let isClosed = false;

  async function call<Answer>(path: string, body: unknown, waitMs: number, take?: TakePage): Promise<Answer> {
    // A call may rightly take minutes, so a quick health check first detects a service that is down.
    if (!isReached) await send(HEALTH_ROUTE, {}, Math.min(waitMs, CONNECT_WAIT_MS));
    isReached = true;
    return send<Answer>(path, body, waitMs, take);
  }

  const callWithRetries: Send = <Answer>(path: string, body: unknown, waitMs: number, take?: TakePage) =>
    retrying(
      () => call<Answer>(path, body, waitMs, take),
      (error) => (take || isClosed ? undefined : pauseFor(error, waitMs)),
    ).catch((error: unknown) => {
      isReached = false;
      throw explain(url, error);
    });
  return remoteKnowledge(callWithRetries, async () => {
    isClosed = true;
    agent.destroy();
  });
}

/** How long to wait before retrying after this error, or undefined if a retry would not help. */
function pauseFor(error: unknown, waitMs: number): number | undefined {
  if (error instanceof ForeignAnswer) return TRANSIENT_STATUS.includes(error.status) ? 0 : undefined;
  if (!(error instanceof WaysignError)) return DROPPED.includes(errorCode(error)) ? 0 : undefined;
  const pauseMs = Number(error.details.retry_after) * SECOND;
  return pauseMs < waitMs ? pauseMs : undefined;
}

function explain(url: string, cause: unknown): WaysignError {
  if (cause instanceof WaysignError) return cause;
  if (isConnectionDenied(cause)) return connectionDenied(`the service at ${url}`, cause);
  if (cause instanceof ForeignAnswer && cause.status === 413) {
    return new WaysignError("too_large", {
      message: `The proxy in front of ${url} refuses a request of this size.`,
      next: "Ask its administrator to raise its limit on bodies.",
    });
  }
  const why = errorCode(cause) === "ABORT_ERR" ? "it does not answer" : messageOf(cause);
  const advice = /certificate/.test(why)
    ? "Check its name, or give its authority's certificate in `service.ca_file`."
    : "Check the service, and the address that `waysign config` shows.";
  return new WaysignError("knowledge_unavailable", {
    message: `Cannot reach the service at ${url}: ${why}.`,
    next: `${advice} Events wait on the board until then.`,
    cause,
  });
}

function authority(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (cause) {
    throw new WaysignError("bad_config", {
      message: `Cannot read \`service.ca_file\`: ${messageOf(cause)}.`,
      next: "Name a certificate in PEM format, by its full path.",
      cause,
    });
  }
}
