// The part of the knowledge base's interface that indexes libraries.
import type { Knowledge, KnowledgeMethod } from "../knowledge.ts";

export const DOCUMENT_KINDS = ["card", "topic", "trace"] as const;
/** Private pages stay on their machine. One that an older client has sent is found only with its library's id. */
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
  /** Where it came from: an address, or else its own path. */
  source: string;
  /** In its library's folder. */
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

export interface IndexedDocument extends DocumentKey {
  visibility: Visibility;
  /** Changes with what it says. */
  revision: string;
  head: DocumentHead;
  sections: IndexedSection[];
}

export type Use = "returned" | LibraryVerdict;
export type UseCounts = Record<Use | "doubts", number>;
export type SectionCounts = EvidenceKey & UseCounts;

export interface Evidence extends EvidenceKey, Pick<IndexedSection, "text" | "cites"> {
  head: DocumentHead;
  visibility: Visibility;
  /** It is in the caller's own library. */
  isOwn: boolean;
  counts: UseCounts;
}

/** `closeness` is from 0 to 1: the share of the question that it has, or the cosine of the two vectors. */
export type RankedEvidence = Evidence & { score: number; closeness: number };

export interface FoundByWords {
  /** Counts all that are in view. */
  sections: number;
  found: RankedEvidence[];
  /** The length of all sections in view, and how many have each term asked for. An older service gives none. */
  statistics?: { totalLength: number; frequencies: [term: string, sections: number][] };
}

export interface SectionText {
  hash: string;
  text: string;
}

/** What a caller may and wants to see. */
export interface View {
  namespaces: string[];
  /** They were asked for by name, so one that is out of reach is a refusal. */
  areNamed: boolean;
  /** The caller's libraries. */
  own: string[];
}

/** The calls of the knowledge base that keep and search the index of libraries. */
export type LibraryIndex = Pick<Knowledge, Extract<KnowledgeMethod, `library${string}`>>;

export const documentKey = ({ namespace, id }: DocumentKey): string => `${namespace}/${id}`;
export const evidenceKey = (key: EvidenceKey): string => `${documentKey(key)}#${key.section}`;

export function keyFrom(key: string): DocumentKey {
  const [namespace = "", id = ""] = key.split("/");
  return { namespace, id };
}
