// The bounds of the fingerprint stages. Many of them affect signatures: see `RULES_VERSION`.

/**
 * Stored with every fingerprint. Raise it with any change that can alter a category, a signature or a cause
 * key, so that stored failures are fingerprinted again.
 */
export const RULES_VERSION = 4;

/** The length of a fingerprint, and of the digest that stands for text left out of a signature. */
export const DIGEST_HEX_DIGITS = 12;

/** The length of a failure's headline, which is one line in a notice or a list. */
export const HEADLINE_CHARS_MAX = 300;

/** The length of the excerpt: the stored part of the output, from which newer rules can work again. */
export const EXCERPT_CHARS_MAX = 4000;

/** Errors that a signature spells out and an excerpt shows. The others count through a digest. */
export const FINDINGS_SHOWN_MAX = 5;

/** The length of one error in a signature. A longer one is cut, and ends in a digest of the whole. */
export const FINDING_CHARS_MAX = 400;

/** Lines that continue one error and still count for its signature. */
export const DETAIL_LINES_MAX = 16;

/** How far a reader follows one error through source lines, frames and advice. */
export const BLOCK_LINES_MAX = 200;

/** How many of the output's last lines stand for a failure in which no line looks like an error. */
export const LAST_LINES_MAX = 4;

/** Longer lines of output are clipped, which also bounds the work of every pattern that reads a line. */
export const LINE_CHARS_MAX = 2000;

/** How much of the end of a clipped line is still searched for an error word. */
export const LINE_END_CHARS = 500;

/** Long output is handled in blocks of whole lines. The first block is always kept. */
export const BLOCK_CHARS = 32_768;

/** Full blocks kept at the end of long output, beside the unfinished one. */
export const TAIL_BLOCKS = 2;

/**
 * From the middle of long output, the collector keeps regions around three sorts of line: sure errors, likely
 * errors and unusual lines. Of each sort it keeps this many first regions, and as many last ones.
 */
export const REGIONS_PER_END = 8;

/** How much a region keeps before its error line, where a test's name or a traceback may be. */
export const REGION_CHARS_BEFORE = 1500;

/** How much a region keeps from its error line on. It must exceed `LINE_CHARS_MAX`, so that the line fits. */
export const REGION_CHARS_AFTER = 2500;

/** Lines with an error word that are examined per block, so that a flood of them cannot slow a command. */
export const ERROR_LINES_PER_BLOCK_MAX = 64;

/** How many distinct lines the collector remembers in order to skip their repeats. Bounds its memory. */
export const SEEN_LINES_MAX = 4096;

/** A line with a word such as "cannot" belongs to a declared error if it is within this many lines of it. */
export const NEIGHBOUR_LINES = 2;

/** How much of a command line is parsed. With a here-document, a command can hold a whole file. */
export const COMMAND_CHARS_MAX = 8000;

/** Lines from the start of each error's block that an excerpt shows, beside those its signature needs. */
export const EXCERPT_BLOCK_LINES = 25;

/** How many errors a headline lists, as far as they fit. */
export const HEADLINE_FINDINGS_MAX = 3;

/**
 * Labels such as `web:build: ` are stripped without any message of their runner if at least this many lines
 * have one, and some of those lines are empty or indented.
 */
export const LABELLED_LINES_MIN = 3;

/** The share of all lines that must have such a label, too. */
export const LABELLED_SHARE_MIN = 0.6;

/** How many folders of an unknown absolute path a signature keeps. More could reach above the checkout. */
export const PROJECT_FOLDER_DEPTH_MAX = 3;

/** How many errors `examine` lists and fingerprints one by one, and how many are searched for causes. */
export const EXAMINED_ERRORS_MAX = 50;

/** Right below a message with "line 12", lines numbered 12 plus or minus this are taken for quoted source. */
export const GUTTER_REACH_LINES = 2;

/** The same distance for a listing further below its message, which must include line 12 itself. */
export const LISTING_REACH_LINES = 5;

/** How far above an error the source that it points at may begin. */
export const SOURCE_ABOVE_LINES = 6;

/**
 * How many innermost frames of a library's parser count when it quotes no source. Outer frames vary with the
 * caller.
 */
export const PARSER_FRAMES_MAX = 5;

/** How many changed lines of a diff, or compared values of a test, count for the signature. */
export const COMPARED_LINES_MAX = 40;

/** A line that recurs this often with other numbers is taken for progress, whatever its words. */
export const PROGRESS_REPEATS_MIN = 8;

/** How many letters at the start of a line the collector compares to spot an unusual line. */
export const LINE_START_CHARS = 6;

/** Lines per block whose starts are compared, so that a flood of tiny lines cannot slow a command. */
export const LINES_PER_BLOCK_MAX = 4096;

/**
 * Context lines on each side of the first error. The bound keeps a fingerprint the same when a host truncates
 * long output, since the cut is seldom that near the error.
 */
export const CONTEXT_LINES_MAX = 100;

/** How many causes of one failure get keys. */
export const CAUSES_MAX = 12;

/** The length of a cause's message, which takes half of a line in the brief. */
export const CAUSE_TEXT_CHARS_MAX = 120;

/** With its names and paths masked, a message needs this many words to be recognised under any command. */
export const TEMPLATE_WORDS_MIN = 4;

/** A `cd` that leads to a longer or deeper path is not followed, which bounds the work for each step. */
export const FOLDER_CHARS_MAX = 1024;
export const FOLDER_DEPTH_MAX = 64;
