// Who is calling the knowledge base, and the tokens and access levels of the service.
import { randomBytes } from "node:crypto";
import { WaysignError } from "../../core/errors.ts";
import { derivedId } from "../../core/hash.ts";

/** Each level includes those before it. */
export const ACCESS_LEVELS = ["read", "write", "admin"] as const;

export type Access = (typeof ACCESS_LEVELS)[number];

/** The prefix lets waysign's redaction, and other secret scanners, recognise a token. */
export const newToken = (): string => `wsk_${randomBytes(32).toString("base64url")}`;
export const hashOfToken = (token: string): string => derivedId(64, token);

export function requireAccess(given: Access, needed: Access): void {
  if (ACCESS_LEVELS.indexOf(given) < ACCESS_LEVELS.indexOf(needed)) throw lacksAccess(needed);
}

export function lacksAccess(needed: Access): WaysignError {
  return new WaysignError("forbidden", {
    message:
      needed === "admin" ? "This is a person's act, and needs an admin token." : "This token only reads.",
    next: "Nothing changed. Ask whoever runs the service.",
  });
}

/**
 * Where a request comes from. The service sets `token`, `isRestricted` and `isLimited`, whatever its client
 * claims.
 */
export interface Sender {
  machine?: string;
  machineId?: string;
  token?: string;
  /**
   * The token lacks admin access, so it may not do what is reserved for a person, such as approving a fix.
   */
  isRestricted?: boolean;
  /** The token is limited to some projects. */
  isLimited?: boolean;
}

export interface Actor extends Sender {
  agent: string;
}

export interface Token {
  name: string;
  access: Access;
  /** Project names or globs. An empty list means all projects. */
  projects: string[];
  namespaces: string[];
  createdAt: string;
  revokedAt: string | null;
}
