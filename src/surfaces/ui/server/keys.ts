// Access control for the page. A request needs the secret key, which is new at each start. It is sent as a
// bearer token and not as a cookie, because a browser sends cookies to every port of a host.
import { randomBytes } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import { WaysignError } from "../../../core/errors.ts";
import { hashOfToken } from "../../../knowledge/model/access.ts";
import { bearerOf } from "../../service/middleware.ts";

const SECRET_BYTES = 24;

const newSecret = (): string => randomBytes(SECRET_BYTES).toString("base64url");

export class PageKeys {
  /** The key that the API accepts for as long as the server runs. */
  readonly lasting = newSecret();
  readonly #unusedHashes = new Set<string>();

  /**
   * Returns a key that works once. It is for the browser's command line, which other local users can read.
   */
  issueOneTimeKey(): string {
    const key = newSecret();
    this.#unusedHashes.add(hashOfToken(key));
    return key;
  }

  /**
   * Redirects an address with a one-time key to one with the lasting key, and strips any other key. The page
   * stores whatever key is in its address, so it must never be loaded with a wrong one.
   */
  readonly redeemOneTimeKey: MiddlewareHandler = async (exchange, next) => {
    const url = new URL(exchange.req.url);
    const key = url.searchParams.get("key");
    if (key === null || this.#isLasting(key)) return next();
    if (this.#unusedHashes.delete(hashOfToken(key))) url.searchParams.set("key", this.lasting);
    else url.searchParams.delete("key");
    return exchange.redirect(url.href, 303);
  };

  readonly require: MiddlewareHandler = (exchange, next) => {
    if (this.#isLasting(bearerOf(exchange) ?? "")) return next();
    throw new WaysignError("unauthorized", {
      message: "This browser does not have the page's key.",
      next: "Open the whole address that `waysign ui` printed. Each start has a new key.",
    });
  };

  /** Compares hashes, so that the time taken reveals nothing about the key. */
  #isLasting(key: string): boolean {
    return hashOfToken(key) === hashOfToken(this.lasting);
  }
}
