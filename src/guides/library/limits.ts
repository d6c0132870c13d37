import { MIB } from "../../core/limits.ts";
import { MINUTE, SECOND } from "../../core/time/duration.ts";

export const LIBRARY = {
  files: 100_000,
  fileBytes: 16 * MIB,
  folderDepth: 6,
  /** A longer section is indexed, and returned, in parts. */
  sectionChars: 1200,
  /** Of a section, a namespace, a tag or a category. */
  nameChars: 200,
  tags: 30,
  idCharsMin: 20,
  /** What is sent to the index at once. A larger document goes alone. */
  batchChars: MIB / 4,
  droppedAtOnce: 200,
  /** A search leaves a larger catalogue to the daemon, if that is following the folder. */
  checkedCatalogueBytes: MIB / 2,
  /** For another process that is indexing the same folder. */
  lockWaitMs: { search: 3 * SECOND, command: 10 * MINUTE },
  /** The daemon lets a burst of edits end. */
  settleMs: 200,
  /** This many negative verdicts in a row halve a section's score. */
  doubtsToLower: 3,
};
/** Of what an agent or a person writes into one section of a card. */
export const CARD_SECTION_CHARS_MAX = 10_000;
export const TRACE = { messageChars: 8000, readChars: 200_000, stagedCharsMin: 80 };
export const TOPIC = { statementsPerCard: 4, statementsCompared: 200, statementChars: 400, conflictSides: 4 };
export const EVAL_CASES_MAX = 10_000;
/** pgvector's own limit. */
export const EMBEDDING_DIMENSIONS_MAX = 16_000;
/**
 * OpenAI takes 8,192 tokens an input, and 2,048 inputs or 300,000 tokens a request. No character is more
 * than three tokens, so these stay below all three without counting.
 */
export const EMBEDDING_BATCH = { inputs: 48, inputChars: 2000 };
export const PROVIDER = {
  answerBytes: 64 * MIB,
  /** Of a source, for the model that writes its card. */
  sourceChars: 24_000,
  imageBytes: 20 * MIB,
  judged: 8,
};
