import { WaysignError } from "../../core/errors.ts";

/**
 * Catches the error of a call that lists something, when a service that has not been upgraded yet has no
 * route for it. The list then counts as empty.
 */
export function noneIfUnknownCall(error: unknown): never[] {
  if (error instanceof WaysignError && error.code === "not_found") return [];
  throw error;
}
