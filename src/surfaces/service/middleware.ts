// The middleware that decides which requests get in: checks of host and origin, body size, tokens and rate
// limits.

import { getConnInfo } from "@hono/node-server/conninfo";
import type { Context as Exchange, MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { RateLimiterMemory, RateLimiterRes } from "rate-limiter-flexible";
import { WaysignError } from "../../core/errors.ts";
import { isLoopback } from "../../core/settings/knowledge-location.ts";
import { Batcher, fulfilled } from "../../core/time/batcher.ts";
import { MINUTE, SECOND } from "../../core/time/duration.ts";
import type { Knowledge } from "../../knowledge/knowledge.ts";
import { hashOfToken, type Token } from "../../knowledge/model/access.ts";
import { SERVICE } from "../limits.ts";

export interface AuthenticatedEnv {
  Variables: { token: Token };
}

/**
 * Refuses a foreign Host or Origin header. A web page could otherwise reach the service from a browser, by
 * DNS rebinding or a cross-origin POST.
 */
export function allowOwnHostsOnly(publicUrls: readonly string[]): MiddlewareHandler {
  const urls = publicUrls.map((url) => new URL(url));
  return (exchange, next) => {
    const { host = "", origin } = exchange.req.header();
    const name = host.toLowerCase().replace(/:\d+$/, "");
    if (!isLoopback(name) && !urls.some(({ hostname }) => hostname === name))
      throw forbidden(
        "The Host header is not a name of this service.",
        "Whoever runs it can add the name with --public-url.",
      );
    const ownOrigins = [`http://${host}`, `https://${host}`, ...urls.map((url) => url.origin)];
    if (origin !== undefined && !ownOrigins.includes(origin))
      throw forbidden("Pages of another origin may not call this service.", "Call it from a program.");
    return next();
  };
}

export function limitBodySize(maxSize: number): MiddlewareHandler {
  return bodyLimit({
    maxSize,
    onError() {
      throw new WaysignError("too_large", {
        message: `The body is larger than the limit of ${maxSize / 2 ** 20} MiB.`,
        next: "Nothing changed. Send less at a time.",
      });
    },
  });
}

/** For a request that is held open until something changes. It would otherwise delay every shutdown. */
export function answerAtShutdown(stopping: AbortSignal): MiddlewareHandler {
  const held = new Set<(error: WaysignError) => void>();
  stopping.addEventListener("abort", () => {
    const facts = { message: "The service is shutting down.", next: "Try again." };
    for (const refuse of held) refuse(new WaysignError("knowledge_unavailable", facts));
  });
  return (_exchange, next) =>
    new Promise<void>((resolve, reject) => {
      held.add(reject);
      next()
        .then(resolve, reject)
        .finally(() => held.delete(reject));
    });
}

export interface AuthenticationOptions {
  knowledge: Knowledge;
  requestsPerMinute: number;
  isBehindProxy: boolean;
}

/**
 * Authenticates the bearer token and applies the rate limits. Every request looks its token up in the
 * database, so that a revocation takes effect at once on every instance. Requests that come together share
 * a lookup, but never one that began before they came.
 */
export function requireToken({
  knowledge,
  requestsPerMinute,
  isBehindProxy,
}: AuthenticationOptions): MiddlewareHandler<AuthenticatedEnv> {
  const perMinute = (points: number) => new RateLimiterMemory({ points, duration: MINUTE / SECOND });
  const [requests, refusals] = [perMinute(requestsPerMinute), perMinute(SERVICE.refusedLoginsPerMinute)];
  // The hashes of tokens that have been valid. These still get in from an address that is locked out for
  // wrong tokens, since a whole office may share one address.
  const knownHashes = new Set<string>();
  const lookups = new Batcher<undefined, Token | null>(async (hash, waiting) => {
    const token = await knowledge.findToken({ hash });
    return waiting.map(() => fulfilled(token));
  }, Number.POSITIVE_INFINITY);

  return async (exchange, next) => {
    const secret = bearerOf(exchange);
    if (!secret) throw unauthorized("This service needs a token.");
    const [hash, address] = [hashOfToken(secret), addressOf(exchange, isBehindProxy)];
    const failed = knownHashes.has(hash) ? null : await refusals.get(address);
    if (failed?.remainingPoints === 0) throw tooMany(failed);
    if (knownHashes.has(hash)) await requests.consume(hash).catch(overLimit);

    const token = await lookups.run(hash, undefined);
    if (!token) {
      knownHashes.delete(hash);
      await refusals.penalty(address);
      throw unauthorized("The service does not know this token, or it has been revoked.");
    }
    if (!knownHashes.has(hash)) await requests.penalty(hash);
    knownHashes.add(hash);
    exchange.set("token", token);
    await next();
  };
}

export function bearerOf({ req }: Exchange): string | undefined {
  return /^Bearer +(\S+)$/i.exec(req.header("authorization") ?? "")?.[1];
}

/**
 * The caller's IP address. The proxy appends the last entry of X-Forwarded-For, and the client can forge the
 * others.
 */
function addressOf(exchange: Exchange, isBehindProxy: boolean): string {
  const forwarded = isBehindProxy
    ? exchange.req.header("x-forwarded-for")?.split(",").at(-1)?.trim()
    : undefined;
  return forwarded ?? getConnInfo(exchange).remote.address ?? "";
}

function overLimit(reason: unknown): never {
  throw reason instanceof RateLimiterRes ? tooMany(reason) : reason;
}

function tooMany({ msBeforeNext }: RateLimiterRes): WaysignError {
  const seconds = Math.max(1, Math.ceil(msBeforeNext / SECOND));
  return new WaysignError("rate_limited", {
    message: "The service has had too many requests from this caller.",
    next: `Try again in ${seconds} s.`,
    details: { retry_after: seconds },
  });
}

function unauthorized(message: string): WaysignError {
  return new WaysignError("unauthorized", {
    message,
    next: "Ask for one from `waysign token create`. Send it as `Authorization: Bearer`, or set WAYSIGN_SERVICE_TOKEN to it. A project that has joined must then run `waysign team join` again, which saves it.",
    details: { refused_login: true },
  });
}

const forbidden = (message: string, next: string): WaysignError =>
  new WaysignError("forbidden", { message, next });
