// The library's bounds and timings. Those for reading sources are in sources/limits.ts.

import { MIB } from "../../core/limits.ts";
import { MINUTE, SECOND } from "../../core/time/duration.ts";
import { REQUEST_LIMITS } from "../../knowledge/limits.ts";

export const LIBRARY = {
  files: 100_000,
  fileBytes: 16 * MIB,
  folderDepth: 6,
  /** A longer section is split into parts, which are indexed and returned separately. */
  sectionChars: 1200,
  /** The longest name of a section, a namespace, a tag or a category. */
  nameChars: REQUEST_LIMITS.libraryNameChars,
  tags: REQUEST_LIMITS.libraryTags,
  /**
   * About how much text is sent to an index in one request. A larger document is not split across requests.
   */
  batchChars: MIB,
  droppedAtOnce: 200,
  /**
   * If the catalogue cache is larger and the daemon is watching the folder, a search does not check for edits
   * itself.
   */
  checkedCatalogueBytes: MIB / 2,
  /** How long to wait for another process that is indexing the same folder. */
  lockWaitMs: { search: 3 * SECOND, command: 10 * MINUTE },
  /** The daemon waits this long for a burst of edits to end before it indexes them. */
  debounceMs: 200,
  /** This many negative verdicts in a row halve a section's score. */
  negativeVerdictsToLower: 3,
};
/** The most text that an agent or a person may write into one section of a card. */
export const CARD_SECTION_CHARS_MAX = 10_000;
/**
 * A captured message is read up to `readChars`, redacted, and stored up to `messageChars`. An exchange
 * shorter than `stagedCharsMin` is never staged for review.
 */
export const TRACE = { messageChars: 8000, readChars: 200_000, stagedCharsMin: 80 };
/**
 * A topic quotes `statementsPerCard` sentences of each card, and looks for conflicts among the first
 * `statementsCompared` of each. One conflict shows at most `conflictSides` cards.
 */
export const TOPIC = { statementsPerCard: 4, statementsCompared: 200, statementChars: 400, conflictSides: 4 };
export const EVAL_CASES_MAX = 10_000;
/** The most dimensions that pgvector can store. */
export const EMBEDDING_DIMENSIONS_MAX = REQUEST_LIMITS.embeddingDimensions;
/**
 * OpenAI takes 8,192 tokens an input, and 2,048 inputs or 300,000 tokens a request. No character is more
 * than three tokens, so these stay below all three without counting.
 */
export const EMBEDDING_BATCH = { inputs: 48, inputChars: 2000 };
export const PROVIDER = {
  answerBytes: 64 * MIB,
  /** How much of a source's text the writer model gets. */
  sourceChars: 24_000,
  imageBytes: 20 * MIB,
  /** How many search results the judge model gets, unless the search asks for more. */
  judgedResults: 8,
};
