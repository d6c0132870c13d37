// The types and keys of the library's index: the documents that are sent to it, and the evidence that
// searches return.

export const DOCUMENT_KINDS = ["card", "topic", "trace"] as const;
/**
 * Private documents stay on their machine. If an older client has sent one, only a caller that knows its
 * library's id can find it.
 */
export const VISIBILITIES = ["team", "private"] as const;
export const LIBRARY_VERDICTS = ["relevant", "irrelevant", "used"] as const;

export type DocumentKind = (typeof DOCUMENT_KINDS)[number];
export type Visibility = (typeof VISIBILITIES)[number];
export type LibraryVerdict = (typeof LIBRARY_VERDICTS)[number];

export interface DocumentKey {
  namespace: string;
  id: string;
}

export interface EvidenceKey extends DocumentKey {
  section: string;
}

export interface DocumentHead {
  kind: DocumentKind;
  title: string;
  /** Where the document came from: an address, or else its own path. */
  source: string;
  /** The path within the library's folder. */
  path: string;
  tags: string[];
  category?: string;
  claimLevel?: string;
}

export interface IndexedSection {
  name: string;
  text: string;
  cites: string[];
}

/** One section as its file has it. The index cuts a long one into parts, and leaves some out altogether. */
export interface OutlineSection {
  heading: string;
  /** The heading above it, if it is a subsection. */
  under?: string;
  /** Who wrote it or that it is outdated, if a reader should know. */
  remark?: string;
  /** The names of the indexed sections that were made of it. */
  parts: string[];
  /**
   * Its text. If its parts hold that word for word, only what lies before, between and after them, so that a
   * document is not stored twice.
   */
  text: string | string[];
  cites: string[];
}

export interface IndexedDocument extends DocumentKey {
  visibility: Visibility;
  /** This changes whenever the document's content does. */
  revision: string;
  head: DocumentHead;
  sections: IndexedSection[];
  /** An older client does not send this. */
  outline?: OutlineSection[];
}

export type SectionUse = "returned" | LibraryVerdict;
export type UseCounts = Record<SectionUse | "doubts", number>;
export type SectionCounts = EvidenceKey & UseCounts;

export interface Evidence extends EvidenceKey, Pick<IndexedSection, "text" | "cites"> {
  head: DocumentHead;
  visibility: Visibility;
  /** Whether the document is in the caller's own library. */
  isOwn: boolean;
  counts: UseCounts;
}

/**
 * `closeness` is from 0 to 1. In a search by words it is the share of the question that the section covers,
 * and in a search by vectors the cosine similarity.
 */
export type RankedEvidence = Evidence & { score: number; closeness: number };

export interface FoundByWords {
  /** The number of all sections in view, whether they match or not. */
  sections: number;
  found: RankedEvidence[];
  /**
   * The total length of the sections in view, and how many contain each term of the question. An older
   * service does not send this.
   */
  statistics?: { totalLength: number; frequencies: [term: string, sections: number][] };
}

export interface SectionText {
  hash: string;
  text: string;
}

/** The part of the index that a caller searches. */
export interface LibraryView {
  namespaces: string[];
  /** The user named these namespaces, so one that the token does not cover is refused instead of left out. */
  areNamed: boolean;
  /** The ids of the caller's own libraries, whose private documents are in view too. */
  own: string[];
}

export const documentKey = ({ namespace, id }: DocumentKey): string => `${namespace}/${id}`;
export const evidenceKey = (key: EvidenceKey): string => `${documentKey(key)}#${key.section}`;

export function keyFrom(key: string): DocumentKey {
  const [namespace = "", id = ""] = key.split("/");
  return { namespace, id };
}
