/** Stored with every fingerprint. Raise it with any change that can alter a category or a signature. */
export const RULES_VERSION = 4;

/** The length of a fingerprint, and of the digest that stands for text left out of a signature. */
export const DIGEST_HEX_DIGITS = 12;

/** A headline is one line in a notice or a list. */
export const HEADLINE_CHARS_MAX = 300;

/** The stored part of the output, from which later rules fingerprint the failure again. */
export const EXCERPT_CHARS_MAX = 4000;

/** Errors that a signature spells out and an excerpt shows. The others count through a digest. */
export const FINDINGS_SHOWN_MAX = 5;

/** One error's share of a signature. What is longer counts through a digest. */
export const FINDING_CHARS_MAX = 400;

/** Lines that continue one error and still count for its signature. */
export const DETAIL_LINES_MAX = 16;

/** How far a reader follows one error through source lines, frames and advice. */
export const BLOCK_LINES_MAX = 200;

/** Closing lines that stand for a failure in which no line looks like an error. */
export const LAST_WORDS_LINES = 4;

/** Longer lines of output are clipped, which also bounds the work of every pattern that reads a line. */
export const LINE_CHARS_MAX = 2000;

/** The end of a clipped line that is still searched for an error. */
export const LINE_END_CHARS = 500;

/** Long output is handled in blocks of whole lines. The first block is always kept. */
export const BLOCK_CHARS = 32_768;

/** Full blocks kept at the end of long output, beside the unfinished one. */
export const TAIL_BLOCKS = 2;

/** Regions kept from the middle of long output, per kind of mark: this many first ones, and as many last. */
export const REGIONS_PER_END = 8;

/** A region's reach before its error, where a test's name or a traceback may be. */
export const REGION_CHARS_BEFORE = 1500;

/** A region's reach after its error. It must exceed a line, or the error itself would not fit. */
export const REGION_CHARS_AFTER = 2500;

/** Lines with an error word that are examined per block, so that a flood of them cannot slow a command. */
export const MARKS_PER_BLOCK_MAX = 64;

/** Kinds of error lines remembered in order to skip their repeats. Bounds the collector's memory. */
export const MARK_KINDS_MAX = 4096;

/** How near to a declared error a line with mere words of trouble must be to count as part of it. */
export const NEIGHBOUR_LINES = 2;

/** The start of a command that is read to classify it. A here-document can be a whole file. */
export const COMMAND_CHARS_MAX = 8000;

/** Lines from the start of each error's block that an excerpt shows, beside those its signature needs. */
export const EXCERPT_BLOCK_LINES = 25;

/** Errors that a headline strings together, as far as they fit. */
export const HEADLINE_FINDINGS_MAX = 3;

/** With no other sign of a runner, its labels must stand before this many lines to be taken off. */
export const LABELLED_LINES_MIN = 3;

/** The share of all lines before which such labels must stand. */
export const LABELLED_SHARE_MIN = 0.6;

/** Folders of an absolute path that a signature may keep. More would reach above the checkout. */
export const PROJECT_FOLDER_DEPTH_MAX = 3;

/** Errors that an examination lists, and gives a fingerprint of their own. */
export const EXAMINED_ERRORS_MAX = 50;

/** Lines of source that a tool may quote on each side of the faulty one, behind bare numbers. */
export const GUTTER_REACH_LINES = 2;

/** The same, where the listing shows the very line that a message further up gives. */
export const LISTING_REACH_LINES = 5;

/** How far above an error the source that it points at may begin. */
export const SOURCE_ABOVE_LINES = 6;

/** The innermost frames of a parser that count when it quotes no source. Outer ones vary with its caller. */
export const PARSER_FRAMES_MAX = 5;

/** Lines of a test's diff that count for its signature, beside its opening words. */
export const COMPARED_LINES_MAX = 40;

/** A plain line that recurs this often with other numbers is progress, in whatever words. */
export const PROGRESS_REPEATS_MIN = 8;

/** The letters at the start of a line by which the collector tells a new kind of line. */
export const OPENING_CHARS = 6;

/** Lines per block whose openings are looked at, so that a flood of tiny lines cannot slow a command. */
export const LINES_PER_BLOCK_MAX = 4096;

/** Lines of a remainder on each side of the first error. A host's cut seldom reaches that near. */
export const REMAINDER_LINES_MAX = 100;

/** Causes of one failure that get keys. */
export const CAUSES_MAX = 12;

/** A cause's message is half of a line in the brief. */
export const CAUSE_TEXT_CHARS_MAX = 120;

/** Words that must remain of a message without its particulars, for it to be known under any command. */
export const SHAPE_WORDS_MIN = 4;

/** A `cd` that leads to a longer or deeper path is not followed, which bounds the work for each step of a line. */
export const FOLDER_CHARS_MAX = 1024;
export const FOLDER_DEPTH_MAX = 64;
