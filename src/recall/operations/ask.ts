import * as z from "zod/mini";
import { SEARCH_CHARS_MAX } from "../../core/limits.ts";
import { count, text } from "../../core/operations/fields.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { openLibraryAccess } from "../../guides/library/search/open-access.ts";
import type { KnowledgeContext } from "../../knowledge/context.ts";
import { searchedNamespaces } from "../../knowledge/library/namespace-fields.ts";
import { ASK_EVIDENCE_DEFAULT, SEARCH_MATCHES_MAX } from "../limits.ts";
import { answerFrom } from "../packet/answer.ts";
import { packetPageFor } from "./search.ts";

export const ask = defineOperation({
  name: "ask",
  summary: "Get the evidence on a question, and with a provider an answer that cites it.",
  input: z.object({
    question: text("In your own words", SEARCH_CHARS_MAX),
    namespace: searchedNamespaces,
    limit: z.optional(
      count(`At most this much evidence (default: ${ASK_EVIDENCE_DEFAULT})`, 1, SEARCH_MATCHES_MAX),
    ),
  }),
  async run(context: KnowledgeContext, { question, namespace: namespaces, limit = ASK_EVIDENCE_DEFAULT }) {
    const { packet } = await packetPageFor(context, question, { limit, namespaces });
    return answerFrom(packet, context.workspace.redact(question), await openLibraryAccess(context));
  },
});
