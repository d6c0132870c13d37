// A call is one method of the knowledge base. Its definition is the only place that describes it: the type
// `Knowledge`, the SQL implementation, the daemon's and the service's routes and the service's check of
// rights are all derived from the definitions in `call-list.ts`.
import type * as z from "zod/mini";
import type { Migration } from "../../../migrations/ledger.ts";
import type { Database } from "../drivers/database.ts";
import type { Access } from "../model/access.ts";
import type { TokenScope } from "./token-scope.ts";

/** What a call's `run` is given to work with. */
export interface CallContext {
  db: Database;
  /** The migrations that this version of waysign ships. */
  migrations: readonly Migration[];
  /** Applies the pending migrations, and returns their names. */
  migrateNow(): Promise<string[]>;
}

/**
 * Requests and answers are plain JSON. A client repeats a call after a dropped connection, so every call must
 * be safe to repeat.
 *
 * Only the service applies `needs`, `input`, `projects`, `restrictRequest` and `restrictAnswer`, in that
 * order. A caller who reaches the database directly or through the daemon already has all rights.
 */
export interface CallDefinition<Name extends string, Request, Answer, Rest extends unknown[] = []> {
  /** The method's name and its route, `/knowledge/NAME`. Older clients use it, so it must never change. */
  name: Name;
  /** The lowest access that a token must have. The service refuses a "local" call to every token. */
  needs: Access | "local";
  /** The request that a token holder may send. Fields that the schema does not list are dropped. */
  input: z.ZodMiniType<Request>;
  /**
   * The ids of the projects that the request touches, each of which the token must cover. The default is the
   * request's `projectId`, if it has one. "all" refuses any token that is limited to some projects.
   */
  projects?(request: NoInfer<Request>): string[] | "all";
  /** Fits a valid request to the token, for example by redacting its texts. It may throw a refusal. */
  restrictRequest?(request: NoInfer<Request>, token: TokenScope): NoInfer<Request | Promise<Request>>;
  /** Fits the answer to the token, for example by hiding a project that the token does not cover. */
  restrictAnswer?(answer: NoInfer<Answer>, token: TokenScope): NoInfer<Answer | Promise<Answer>>;
  /** Pending migrations are applied before a call runs, unless it sets this and manages the schema itself. */
  managesSchema?: true;
  run(context: CallContext, request: Request, ...rest: Rest): Promise<Answer>;
}

/** Any call, for code that dispatches by name and treats all calls alike. */
export type AnyCall = CallDefinition<string, unknown, unknown, unknown[]>;

/** The request's type comes from `input`, and the answer's from `run`. */
export function defineCall<const Name extends string, Request, Answer, Rest extends unknown[] = []>(
  call: CallDefinition<Name, Request, Answer, Rest>,
): CallDefinition<Name, Request, Answer, Rest> {
  return call;
}
