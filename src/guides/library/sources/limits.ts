// Every bound on what `library add` reads, fetches and runs.

import { MINUTE, SECOND } from "../../../core/time/duration.ts";
import { LIBRARY, PROVIDER } from "../limits.ts";

export const MIB = 1024 * 1024;

/**
 * Half of a card's size limit, because the card holds the source's text with "> " before every line, and must
 * stay within that limit.
 */
export const TEXT_BYTES_MAX = LIBRARY.fileBytes / 2;

/** The largest file of each format. For a download, this applies after decompression. */
export const FORMAT_BYTES_MAX = {
  markdown: TEXT_BYTES_MAX,
  text: TEXT_BYTES_MAX,
  html: TEXT_BYTES_MAX,
  vtt: TEXT_BYTES_MAX,
  srt: TEXT_BYTES_MAX,
  bookmarks: 32 * MIB,
  pdf: 64 * MIB,
  image: PROVIDER.imageBytes,
};

/**
 * Longer front matter is treated as text, because the YAML parser takes quadratic time in the number of keys.
 */
export const FRONT_MATTER_CHARS_MAX = 16_000;
/** Headings are cut to this length, because every section repeats all the headings above it. */
export const HEADING_CHARS_MAX = LIBRARY.nameChars;

export const FOLDER = { depth: 32, entries: 200_000 };

export const HTML = {
  /**
   * The deadline for processing one page. The HTML standard's parsing algorithm takes quadratic time on bad
   * nesting.
   */
  parseMs: 20 * SECOND,
  depth: 500,
  /**
   * Extracting the article costs far more than parsing, so a page with more elements or more depth is kept
   * whole.
   */
  articleElements: 30_000,
  articleDepth: 100,
};

export const PDF = { pages: 2000, parseMs: 2 * MINUTE };

/** A transcript's section ends at the first end of a sentence after `seconds`, or else at `secondsMax`. */
export const PASSAGE = { seconds: 45, secondsMax: 75 };

export const FETCH = { deadlineMs: MINUTE, redirects: 5 };

/**
 * The bounds on one run of git (`CLONE`) or yt-dlp (`SUBTITLES`). `bytes` is how much it may write to its
 * temporary folder.
 */
export const CLONE = { deadlineMs: 2 * MINUTE, bytes: 256 * MIB };
export const SUBTITLES = { deadlineMs: 2 * MINUTE, bytes: 64 * MIB };
export const OCR = {
  deadlineMs: MINUTE,
  /**
   * Each language costs a pass over the image. If more are installed, tesseract uses only its default
   * language.
   */
  languages: 4,
};
/** How many path segments after /tree/ or /blob/ in a GitHub address may belong to the name of a branch. */
export const REF_PARTS_MAX = 4;
export const FOLDER_SIZE_POLL_MS = SECOND / 2;
export const PROGRAM_OUTPUT_BYTES_MAX = 64 * MIB;
/**
 * The longest reason given for an unreadable source. It may quote a parser's or a program's error message.
 */
export const REASON_CHARS_MAX = 300;
/** Rolling captions show the newest line below at most this many earlier ones. */
export const ROLLED_LINES_MAX = 3;
export const POST_TITLE_CHARS_MAX = 80;
