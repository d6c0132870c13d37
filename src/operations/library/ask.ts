import * as z from "zod/mini";
import { ASK_EVIDENCE_DEFAULT, SEARCH_CHARS_MAX, SEARCH_MATCHES_MAX } from "../../base/limits.ts";
import { answerFrom } from "../../recall/evidence/answer.ts";
import { count, text } from "../fields.ts";
import { packetFor } from "../memory/recall.ts";
import { defineOperation } from "../operation.ts";
import { searchedNamespaces } from "./namespace-fields.ts";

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
  async run(context, { question, namespace: namespaces, limit = ASK_EVIDENCE_DEFAULT }) {
    const packet = await packetFor(context, question, { limit, namespaces });
    return answerFrom(packet, context.workspace.redact(question), await context.library());
  },
});
