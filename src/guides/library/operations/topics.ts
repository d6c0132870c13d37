// The operation `library absorb`: proposes topics for cards, and writes those that are accepted.
import * as z from "zod/mini";
import { WaysignError } from "../../../core/errors.ts";
import type { Context } from "../../../core/operations/context.ts";
import { flag, list, text } from "../../../core/operations/fields.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import { changedSinceSeen } from "../../../core/operations/seen.ts";
import { plural } from "../../../core/text/text.ts";
import type { KnowledgeContext } from "../../../knowledge/context.ts";
import { namespace as plainName } from "../../../knowledge/library/namespace-fields.ts";
import { storedName } from "../cards/edit.ts";
import { type LibraryCatalogue, readCatalogue } from "../catalogue.ts";
import { LIBRARY } from "../limits.ts";
import { isTopicOf, TopicPlanner, type TopicProposal } from "../topics/absorb.ts";
import { indexAfterWrite } from "./index-after-write.ts";
import { namespaceField } from "./input-fields.ts";
import { findOwnCard, namespacesOf, type OpenedLibrary, openLibrary } from "./open-library.ts";

const CARDS_ASKED_MAX = 12;

const input = z.object({
  topic: z.optional(text("Only this topic", LIBRARY.nameChars)),
  card: z.optional(list(plainName("Put this card into --topic. May be repeated"), LIBRARY.files)),
  namespace: namespaceField,
  yes: flag("Accept the proposals, and write the topics"),
});

export const libraryAbsorb = defineOperation({
  name: "library absorb",
  summary: "Propose wiki topics for cards, and write those that are accepted.",
  input,
  async run(context: KnowledgeContext, { yes, ...scope }) {
    const opened = await openLibrary(context);
    const topics = new TopicPlanner(opened.library, opened.catalogue, opened.progress);
    const { proposals, unplaced } = propose(opened, topics, scope);
    const accepted: TopicProposal[] = [];
    for (const proposal of proposals)
      if (yes || (await isAccepted(context, proposal))) accepted.push(proposal);
    if (!yes && accepted.length > 0) requireUnchanged(accepted, await readCatalogue(opened.library));
    const views = proposals.map((proposal) => ({
      ...proposalView(proposal),
      written: accepted.includes(proposal) ? topics.write(proposal) : null,
    }));
    if (accepted.length > 0) await indexAfterWrite(context, opened);
    return { proposals: views, unplaced };
  },
});

/**
 * A topic is written from its cards' files as they are after the prompt. One that was edited or made private
 * meanwhile would be quoted without the person's consent.
 */
function requireUnchanged(accepted: readonly TopicProposal[], { documents }: LibraryCatalogue): void {
  const hashes = new Map(documents.map(({ path, hash }) => [path, hash]));
  for (const proposal of accepted) {
    const { topic, existing, kept, joining } = proposal;
    const subject = `The proposal for "${topic}"`;
    const read = [...(existing ? [existing] : []), ...kept, ...joining.map(({ entry }) => entry)];
    const changed = read.find(({ path, hash }) => hashes.get(path) !== hash);
    if (changed) throw changedSinceSeen(subject, `${changed.path} was edited or removed.`);
    if (!existing && documents.some((one) => isTopicOf(proposal, one)))
      throw changedSinceSeen(subject, "That topic has been written meanwhile.");
  }
}

function propose(
  opened: OpenedLibrary,
  topics: TopicPlanner,
  { topic, card = [], namespace }: z.output<typeof input>,
) {
  const { library } = opened;
  const [namespaces, name] = [namespacesOf(library, namespace), topic && storedName(library.redact, topic)];
  if (card.length > 0 && !name)
    throw new WaysignError("bad_input", { message: "--card needs a topic.", next: "Name one with --topic." });
  if (name) for (const id of card) topics.place(findOwnCard(opened, id, namespace), name, "your choice");
  const unplaced = card.length > 0 ? [] : topics.placeUnassigned(namespaces);
  return {
    proposals: topics.proposalsOn(name).filter((one) => namespaces.includes(one.namespace)),
    unplaced: unplaced.map(({ id, title }) => ({ id, title })),
  };
}

async function isAccepted({ report }: Context, { topic, joining, changed }: TopicProposal): Promise<boolean> {
  const subject = [
    topic,
    ...joining.slice(0, CARDS_ASKED_MAX).map(({ entry }) => `+ ${entry.title}`),
    joining.length > CARDS_ASKED_MAX && `+ ${joining.length - CARDS_ASKED_MAX} more`,
    changed.length > 0 && `${plural(changed.length, "card")} in it changed`,
  ];
  return (await report.confirm?.("Write this topic?", subject.filter(Boolean).join("\n"))) === true;
}

function proposalView({ topic, namespace, visibility, existing, joining, changed }: TopicProposal) {
  const cards = joining.map(({ entry: { id, title }, reason }) => ({ id, title, reason }));
  return { topic, namespace, visibility, is_new: !existing, cards, changed };
}
