// The knowledge base as its callers see it, whether it runs SQL in their own process or is reached through
// the daemon or a service. The types are derived from the calls' definitions, without loading them.

import type { KNOWLEDGE_CALLS } from "./call-list.ts";
import type { CallDefinition } from "./calls/define-call.ts";

type KnowledgeCall = (typeof KNOWLEDGE_CALLS)[number];

/** A call's `run` as its callers see it, which is without the context. */
type MethodFor<Call> =
  Call extends CallDefinition<string, infer Request, infer Answer, infer Rest>
    ? (request: Request, ...rest: Rest) => Promise<Answer>
    : never;

/** One method for each call in `call-list.ts`. To read about `stats`, for example, look for `statsCall`. */
export type Knowledge = { [Call in KnowledgeCall as Call["name"]]: MethodFor<Call> };

export type KnowledgeMethod = keyof Knowledge;

export type RequestOf<Method extends KnowledgeMethod> = Parameters<Knowledge[Method]>[0];

export interface OpenKnowledge extends Knowledge {
  close(): Promise<void>;
}

/** The calls of the knowledge base that keep and search the index of libraries. */
export type LibraryIndex = Pick<Knowledge, Extract<KnowledgeMethod, `library${string}`>>;
