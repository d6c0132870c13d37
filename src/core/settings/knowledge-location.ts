// Where a knowledge base is: embedded on this machine, on a PostgreSQL server, or behind a team's service.
import { derivedId } from "../hash.ts";
import { parseDatabaseUrl, publicAddress } from "./database-url.ts";

export type KnowledgeLocation = { kind: "embedded" } | RemoteLocation;

export interface RemoteLocation {
  kind: "server" | "service";
  url: string;
  /** A server's password, or a service's token. */
  secret?: string;
}

export const EMBEDDED: KnowledgeLocation = { kind: "embedded" };

export const SERVICE_URL_FORM =
  "an address such as https://waysign.example, without a login, and with http only on loopback";
export const LOCATION_FORM =
  "embedded, a service's https:// address, or a postgres:// address with special characters percent-encoded";

export function parseLocation(text: string): KnowledgeLocation | undefined {
  if (text === EMBEDDED.kind) return EMBEDDED;
  if (parseDatabaseUrl(text)) return { kind: "server", url: text };
  const url = parseServiceUrl(text);
  return url ? { kind: "service", url } : undefined;
}

/** Plain HTTP is accepted only on loopback, since anybody on the way could read the token. */
export function parseServiceUrl(text: string): string | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || url.username || url.password || url.search || url.hash) return undefined;
  const isSafe = url.protocol === "https:" || (url.protocol === "http:" && isLoopback(url.hostname));
  return isSafe ? url.origin + url.pathname.replace(/\/+$/, "") : undefined;
}

export const isLoopback = (host: string): boolean => /^(localhost|127(\.\d+){3}|::1|\[::1\])$/i.test(host);

export const locationText = (location: KnowledgeLocation): string =>
  location.kind === "embedded" ? location.kind : location.url;

/** A location without its password and options. Only this form is ever shown or stored. */
export function publicText(location: KnowledgeLocation): string {
  return location.kind === "server" ? publicAddress(location.url) : locationText(location);
}

/**
 * The variable that holds the secret for one address. Each has its own, so that no secret is ever sent to
 * another server. The hash keeps apart addresses with the same words, such as `db-eu.example` and
 * `db.eu.example`.
 */
export function secretVariable(location: RemoteLocation): string {
  const address = publicText(location);
  const words = address.replace(/^\w+:/, "").match(/[a-z\d]+/gi) ?? [];
  return ["WAYSIGN_SECRET", ...words, derivedId(8, address)].join("_").toUpperCase();
}
