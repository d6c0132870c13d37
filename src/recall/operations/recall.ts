import * as z from "zod/mini";
import { ifWritable } from "../../../coord/fault.ts";
import { WaysignError } from "../../core/errors.ts";
import { APPROXIMATE_MATCHES_MAX, SEARCH_CHARS_MAX } from "../../core/limits.ts";
import { count, flag, text as textField } from "../../core/operations/fields.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { analyseLocalResult, occurrenceOf } from "../../fixes/capture/occurrence.ts";
import { savePendingFailure } from "../../fixes/recording/record-failure.ts";
import { openLibraryAccess } from "../../guides/library/search/open-access.ts";
import { scopeField, scopeOf } from "../../guides/playbooks/operations/scope-field.ts";
import { allPlaybooksBad } from "../../guides/playbooks/playbooks.ts";
import type { KnowledgeContext } from "../../knowledge/context.ts";
import { wakeDaemon } from "../../knowledge/daemon/wake.ts";
import { searchedNamespaces } from "../../knowledge/library/namespace-fields.ts";
import { type NoticePreview, previewNotice } from "../command-end/preview-notice.ts";
import { SEARCH_MATCHES_MAX } from "../limits.ts";
import { hasUsableFix, type Packet, type PacketSources } from "../packet/packet.ts";
import { recall as recallPacket } from "../packet/recall.ts";
import { type SearchRequest, search as searchPacket } from "../packet/search.ts";

export const failedCommand = z.optional(
  z.string("must be text").check(z.describe("The command that failed")),
);

export const recall = defineOperation({
  name: "recall",
  summary: "Look up the fix for a failure's output.",
  input: z.object({
    text: z.string("must be text").check(z.describe("The output, as it was printed")),
    command: failedCommand,
    cwd: z.optional(z.string("must be text").check(z.describe("The folder that it ran in, if not this one"))),
    set: scopeField,
    offline: flag("Answer without the knowledge base"),
    notice: flag("Also give the notice that a hook would show a new agent"),
    dry_run: flag("Do not keep an unknown failure on the board as pending"),
  }),
  async run(context: KnowledgeContext, input): Promise<Packet & { notice?: NoticePreview }> {
    const { text, command, cwd, set, offline } = input;
    const { workspace } = context;
    const analysed = /\S/.test(text)
      ? analyseLocalResult(workspace, { output: text, command, cwd })
      : undefined;
    // With neither an error nor a command there is nothing to tell this failure from any other.
    if (!analysed?.occurrence.failure.signature) throw noOutput("recall");
    const sources = offline ? { workspace, openKnowledge: refuseAsOffline } : sourcesOf(context);
    const packet = await recallPacket(sources, analysed, scopeOf(set, workspace.redact));
    if (!packet.capture) wakeDaemon(workspace);
    else if (!input.dry_run && !ifWritable(() => savePendingFailure(context.board, analysed.occurrence))) {
      context.warn(
        "The board cannot be written, so `waysign fix` will not know this failure until it is recorded.",
      );
    }
    const notice = input.notice ? await previewNotice(workspace.caller, analysed, input) : undefined;
    return { ...unlessPlaybooksFailed(packet, hasUsableFix(packet)), notice };
  },
});

export const search = defineOperation({
  name: "search",
  summary: "Find fixes, pitfalls and library sources by id, error code, command or words.",
  input: z.object({
    query: textField("An id, fingerprint, error code, message, command, tool, or words", SEARCH_CHARS_MAX),
    limit: z.optional(
      count(`At most this many (default: ${APPROXIMATE_MATCHES_MAX})`, 1, SEARCH_MATCHES_MAX),
    ),
    namespace: searchedNamespaces,
    set: scopeField,
  }),
  async run(
    context: KnowledgeContext,
    { query, limit = APPROXIMATE_MATCHES_MAX, namespace: namespaces, set },
  ) {
    const packet = await packetFor(context, query, {
      limit,
      namespaces,
      scope: scopeOf(set, context.workspace.redact),
    });
    return unlessPlaybooksFailed(packet, packet.matches.length > 0);
  },
});

/**
 * Throws if the playbooks could not be read and nothing else has answered, since "no match" would then be a
 * guess. If another source has answered, the packet is returned with the playbooks' errors as warnings.
 */
function unlessPlaybooksFailed(packet: Packet, isAnswered: boolean): Packet {
  const { sources, warnings, fingerprint } = packet;
  if (sources.playbooks !== "failed" || isAnswered) return packet;
  throw allPlaybooksBad(warnings, { fingerprint });
}

export function packetFor(
  context: KnowledgeContext,
  query: string,
  options: Pick<SearchRequest, "limit" | "namespaces" | "scope">,
): Promise<Packet> {
  const { workspace } = context;
  const asFailure = occurrenceOf(workspace, { output: query })?.failure;
  const fingerprint = asFailure?.signature ? asFailure.fingerprint : undefined;
  return searchPacket(sourcesOf(context), { text: workspace.redact(query).trim(), fingerprint, ...options });
}

export function noOutput(operation: string): WaysignError {
  return new WaysignError("bad_input", {
    message: "There is no failure output to read.",
    next: `Pipe it in, as in \`npm test 2>&1 | waysign ${operation}\`.`,
  });
}

function sourcesOf(context: KnowledgeContext): PacketSources {
  context.heartbeatIfRegistered();
  return {
    workspace: context.workspace,
    openKnowledge: (about) => context.synced(about),
    async addEvidence(packet, inquiry) {
      const { withEvidence } = await import("../packet/library-matches.ts");
      return withEvidence(packet, await openLibraryAccess(context), inquiry);
    },
  };
}

function refuseAsOffline(): never {
  throw new WaysignError("knowledge_unavailable", {
    message: "The knowledge base was left out, as asked.",
    next: "With it there may be more.",
  });
}
