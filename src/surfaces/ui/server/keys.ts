// Who may use the page. No cookie is involved, since a browser sends those to every port of a host.
import { randomBytes } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import { WaysignError } from "../../../core/errors.ts";
import { hashOfToken } from "../../../knowledge/team/access.ts";
import { bearerOf } from "../../service/gate.ts";

const SECRET_BYTES = 24;

const newSecret = (): string => randomBytes(SECRET_BYTES).toString("base64url");

export class Keys {
  readonly lasting = newSecret();
  readonly #unusedHashes = new Set<string>();

  /** For a browser's command line, which other users of the machine can read. */
  forOneUse(): string {
    const key = newSecret();
    this.#unusedHashes.add(hashOfToken(key));
    return key;
  }

  /** The page stores the key in its address, so it is loaded with the lasting one or with none. */
  readonly swap: MiddlewareHandler = async (exchange, next) => {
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

  /** By their hashes, so that the time taken tells nothing. */
  #isLasting(key: string): boolean {
    return hashOfToken(key) === hashOfToken(this.lasting);
  }
}
