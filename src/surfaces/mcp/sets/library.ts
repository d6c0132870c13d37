import { libraryEdit, libraryList } from "../../../guides/library/operations/cards.ts";
import { libraryStage } from "../../../guides/library/operations/conversations.ts";
import { libraryFeedback, libraryShow } from "../../../guides/library/operations/show-and-feedback.ts";
import { libraryAbsorb } from "../../../guides/library/operations/topics.ts";
import {
  renderCounts,
  renderDocument,
  renderEdited,
  renderLibrary,
  renderProposals,
  renderStaged,
} from "../../../guides/library/render.ts";
import { ask } from "../../../recall/operations/ask.ts";
import { renderAnswer } from "../../../recall/render.ts";
import { type McpTool, toolFor } from "../tool.ts";

export const tools: readonly McpTool[] = [
  toolFor(ask, { effect: "reads", omit: ["limit"], render: renderAnswer }),
  toolFor(libraryList, { effect: "reads", render: renderLibrary }),
  // Any one section must fit in an answer, so that `from` reaches all of a card.
  toolFor(libraryShow, {
    effect: "reads",
    omit: ["chars"],
    defaults: { chars: 5000 },
    render: renderDocument,
  }),
  toolFor(libraryEdit, { effect: "overwrites", omit: ["visibility"], render: renderEdited }),
  toolFor(libraryFeedback, { effect: "adds", render: renderCounts }),
  toolFor(libraryAbsorb, { effect: "reads", omit: ["yes", "card"], render: renderProposals }),
  toolFor(libraryStage, { effect: "adds", render: renderStaged }),
];
