// A source is what `library add` takes in: a note, a web page, a PDF, a transcript and so on. Every format's
// reader produces this shape, and each source becomes one card. Its text is not redacted yet.

export const SOURCE_TYPES = ["note", "article", "paper", "repository", "video", "bookmark", "image"] as const;

export type LibrarySourceType = (typeof SOURCE_TYPES)[number];

export interface SourceSection {
  /** The headings above it, outermost first. Empty where the source has none. */
  headings: string[];
  /** Where it is in the source, such as "page 3" or "12:05". */
  locator?: string;
  /** Markdown or plain text, in the source's own words. */
  text: string;
}

export interface LibrarySource {
  type: LibrarySourceType;
  /**
   * A real path or a web address. It must be the same each time the source is read, because the card's id is
   * derived from it.
   */
  address: string;
  title: string;
  sections: SourceSection[];
  /** Tags, author and date of publication are set only if the source itself states them. */
  tags?: string[];
  author?: string;
  published?: string;
  /** True if a note's front matter says `visibility: private`. */
  isPrivate?: boolean;
  /** The bytes of an image, so that the writer model can describe it. */
  image?: { mediaType: string; bytes: Uint8Array };
  /** Why the source has no sections. This is reported unless the writer model supplies a description. */
  noTextReason?: { reason: string; next: string };
}

/**
 * The outcome of reading one source. `reason` completes "It cannot be read: …", and `next` says what would
 * help.
 */
export type SourceOutcome =
  | { kind: "read"; source: LibrarySource }
  | { kind: "unreadable"; address: string; reason: string; next?: string };
