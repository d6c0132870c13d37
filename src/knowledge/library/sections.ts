// Turns a document's sections into the words and terms that are indexed. The knowledge base and the local
// index of private documents both use this, so that their scores are comparable.
import { derivedId } from "../../core/hash.ts";
import { countedTerms } from "../../core/search/bm25.ts";
import { STEMS_VERSION, stemsOf } from "../../core/search/stems.ts";
import type { DocumentHead, IndexedDocument } from "./types.ts";

/**
 * The text that a section is found by. A trace's title and headings are left out, since they are only dates
 * and times.
 */
export function wordsOf({ kind, title, tags }: DocumentHead, name: string, text: string): string {
  return [...(kind === "trace" ? [] : [title, ...tags, name]), text].join("\n");
}

export function sectionsOf({ id, head, sections }: IndexedDocument) {
  return sections.map(({ name, text, cites }, position) => {
    const words = wordsOf(head, name, text);
    const hash = derivedId(32, String(STEMS_VERSION), words);
    return { document_id: id, position, name, text, cites, hash, words };
  });
}

export function termsOf(words: string): { length: number; terms: Map<string, number> } {
  const stems = stemsOf(words);
  return { length: stems.length, terms: countedTerms(stems) };
}
