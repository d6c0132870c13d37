// The operation `library absorb`: proposes topics for cards, and writes those that are accepted.
import * as z from "zod/mini";
import { WaysignError } from "../../../core/errors.ts";
import type { Context } from "../../../core/operations/context.ts";
import { flag, list, text } from "../../../core/operations/fields.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import { plural } from "../../../core/text/text.ts";
import type { KnowledgeContext } from "../../../knowledge/context.ts";
import { namespace as plainName } from "../../../knowledge/library/namespace-fields.ts";
import { storedName } from "../cards/edit.ts";
import { LIBRARY } from "../limits.ts";
import { TopicPlanner, type TopicProposal } from "../topics/absorb.ts";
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
    const views = [];
    for (const proposal of proposals) {
      const written = yes || (await isAccepted(context, proposal)) ? topics.write(proposal) : null;
      views.push({ ...proposalView(proposal), written });
    }
    if (views.some(({ written }) => written)) await indexAfterWrite(context, opened);
    return { proposals: views, unplaced };
  },
});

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
