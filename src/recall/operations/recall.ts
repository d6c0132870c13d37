import * as z from "zod/mini";
import { ifWritable } from "../../../coord/sqlite/fault.ts";
import { WaysignError } from "../../core/errors.ts";
import { flag } from "../../core/operations/fields.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { analyseLocalResult } from "../../fixes/capture/occurrence.ts";
import { savePendingFailure } from "../../fixes/recording/record-failure.ts";
import { openLibraryAccess } from "../../guides/library/search/open-access.ts";
import { scopeField, scopeOf } from "../../guides/playbooks/operations/scope-field.ts";
import { allPlaybooksBad } from "../../guides/playbooks/playbooks.ts";
import type { KnowledgeContext } from "../../knowledge/context.ts";
import { wakeDaemon } from "../../knowledge/daemon/wake.ts";
import { type NoticePreview, previewNotice } from "../command-end/preview-notice.ts";
import { hasUsableFix, type Packet, type PacketSources } from "../packet/packet.ts";
import { recall as recallPacket } from "../packet/recall.ts";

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

/**
 * Throws if the playbooks could not be read and nothing else has answered, since "no match" would then be a
 * guess. If another source has answered, the packet is returned with the playbooks' errors as warnings.
 */
export function unlessPlaybooksFailed(packet: Packet, isAnswered: boolean): Packet {
  const { sources, warnings, fingerprint } = packet;
  if (sources.playbooks !== "failed" || isAnswered) return packet;
  throw allPlaybooksBad(warnings, { fingerprint });
}

export function noOutput(operation: string): WaysignError {
  return new WaysignError("bad_input", {
    message: "There is no failure output to read.",
    next: `Pipe it in, as in \`npm test 2>&1 | waysign ${operation}\`.`,
  });
}

export function sourcesOf(context: KnowledgeContext): PacketSources {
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
