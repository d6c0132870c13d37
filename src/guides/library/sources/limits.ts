// Every bound on what `library add` reads, fetches and runs.

import { MINUTE, SECOND } from "../../../core/time/duration.ts";
import { LIBRARY, PROVIDER } from "../limits.ts";

export const MIB = 1024 * 1024;

/** A card holds its source's text with a mark on every line, and must itself stay readable. */
export const TEXT_BYTES_MAX = LIBRARY.fileBytes / 2;

/** Of a file, or of a download once it is decompressed. */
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

/** Longer front matter is taken for text. The YAML parser compares every key with every other. */
export const FRONT_MATTER_CHARS_MAX = 16_000;
/** Every section repeats the headings above it. */
export const HEADING_CHARS_MAX = LIBRARY.nameChars;

export const FOLDER = { depth: 32, entries: 200_000 };

export const HTML = {
  /** For all that is done to one page. The HTML standard's own algorithm is quadratic in bad nesting. */
  parseMs: 20 * SECOND,
  depth: 500,
  /** Finding the article costs far more than parsing, so a larger page is kept whole. */
  articleElements: 30_000,
  articleDepth: 100,
};

export const PDF = { pages: 2000, parseMs: 2 * MINUTE };

/** A transcript's section ends with the first sentence after `seconds`, or else at `secondsMax`. */
export const PASSAGE = { seconds: 45, secondsMax: 75 };

export const FETCH = { deadlineMs: MINUTE, redirects: 5 };

/** Each is for one run of a program. `bytes` is what it may write to its temporary folder. */
export const CLONE = { deadlineMs: 2 * MINUTE, bytes: 256 * MIB };
export const SUBTITLES = { deadlineMs: 2 * MINUTE, bytes: 64 * MIB };
export const OCR = {
  deadlineMs: MINUTE,
  /** Each costs a pass over the image. Where more are installed, tesseract keeps to its default. */
  languages: 4,
};
/** How many of the parts after /tree/ or /blob/ may belong to the name of a branch. */
export const REF_PARTS_MAX = 4;
export const FOLDER_SIZE_POLL_MS = SECOND / 2;
export const TOOL_OUTPUT_BYTES_MAX = 64 * MIB;
/** Of a parser's or a program's own words in a reason. */
export const REASON_CHARS_MAX = 300;
/** Rolling captions show the newest line below at most this many earlier ones. */
export const ROLLED_LINES_MAX = 3;
export const POST_TITLE_CHARS_MAX = 80;
