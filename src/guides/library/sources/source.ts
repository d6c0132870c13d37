// What every reader makes of a file or an address. Nothing here is redacted yet.

export const SOURCE_TYPES = ["note", "article", "paper", "repository", "video", "bookmark", "image"] as const;

export type SourceType = (typeof SOURCE_TYPES)[number];

export interface SourceSection {
  /** The headings above it, outermost first. Empty where the source has none. */
  headings: string[];
  /** Where it is in the source, such as "page 3" or "12:05". */
  locator?: string;
  /** Markdown or plain text, in the source's own words. */
  text: string;
}

export interface Source {
  type: SourceType;
  /** A real path or a web address. The same source always has the same one, since its card's id comes from it. */
  address: string;
  title: string;
  sections: SourceSection[];
  /** These three only where the source itself states them. */
  tags?: string[];
  author?: string;
  published?: string;
  /** A note's own front matter says so. */
  isPrivate?: boolean;
  /** For a provider that can describe it. */
  image?: { mediaType: string; bytes: Uint8Array };
  /** Why it has no sections, in case that no provider describes it either. */
  lack?: { reason: string; next: string };
}

/** `reason` completes "It cannot be read: …", and `next` says what would help. */
export type Reading =
  { kind: "read"; source: Source } | { kind: "unreadable"; address: string; reason: string; next?: string };
