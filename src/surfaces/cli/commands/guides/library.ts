import { EXIT } from "../../../../core/errors.ts";
import { libraryAdd } from "../../../../guides/library/operations/add.ts";
import { libraryEdit, libraryList, libraryReindex } from "../../../../guides/library/operations/cards.ts";
import {
  libraryCapture,
  libraryReview,
  libraryStage,
} from "../../../../guides/library/operations/conversations.ts";
import { libraryEval } from "../../../../guides/library/operations/eval.ts";
import { libraryFeedback, libraryShow } from "../../../../guides/library/operations/show-and-feedback.ts";
import { libraryAbsorb } from "../../../../guides/library/operations/topics.ts";
import {
  renderAddedCards,
  renderCounts,
  renderDocument,
  renderEdited,
  renderLibrary,
  renderProposals,
  renderRebuilt,
  renderReviewed,
  renderScores,
  renderStaged,
} from "../../../../guides/library/render.ts";
import { ask } from "../../../../recall/operations/ask.ts";
import { renderAnswer } from "../../../../recall/render.ts";
import type { CliCommand } from "../../command.ts";
import { operationCommand } from "../../operation-command.ts";
import { searchExitCode } from "../../packet-exit-code.ts";

const ID = "card-3f9a2b71c0";

export const commands: CliCommand[] = [
  operationCommand(libraryAdd, {
    example: "library add docs/decisions paper.pdf --category design",
    positional: ["sources"],
    render: renderAddedCards,
    exitCode: ({ added, updated, unchanged }) => (added + updated + unchanged > 0 ? EXIT.ok : EXIT.badInput),
  }),
  operationCommand(libraryList, { example: "library list --incomplete", render: renderLibrary }),
  operationCommand(libraryShow, {
    example: `library show ${ID}`,
    positional: ["id"],
    render: renderDocument,
  }),
  operationCommand(libraryEdit, {
    example: `library edit ${ID} --claim-level attested`,
    positional: ["id"],
    render: renderEdited,
  }),
  operationCommand(libraryFeedback, {
    example: `library feedback ${ID} --section Cost --verdict used`,
    positional: ["id"],
    render: renderCounts,
  }),
  operationCommand(libraryAbsorb, { example: "library absorb", render: renderProposals }),
  operationCommand(libraryCapture, {
    example: 'library capture --session chat-1 --user "Why UTC?" --agent "For DST."',
    render: ({ trace }) => `Added to ${trace.id}.`,
  }),
  operationCommand(libraryStage, { example: "library stage --about retries", render: renderStaged }),
  operationCommand(libraryReview, {
    example: "library review staged-81d04c5e2f --topic Retries",
    positional: ["id"],
    render: renderReviewed,
  }),
  operationCommand(libraryReindex, { example: "library reindex", render: renderRebuilt }),
  operationCommand(libraryEval, {
    example: "library eval cases.yaml --min-pass 90",
    positional: ["file"],
    render: renderScores,
    exitCode: ({ ok }) => (ok ? EXIT.ok : EXIT.internal),
  }),
  operationCommand(ask, {
    example: 'ask "How long do we keep backups?"',
    positional: ["question"],
    render: renderAnswer,
    exitCode: searchExitCode,
  }),
];
