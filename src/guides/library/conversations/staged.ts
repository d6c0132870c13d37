// Stages exchanges from traces for a person to review. Each staged exchange is a file in `staged/`, which
// that person may edit. It is not indexed, so no search finds it.

import { Question } from "../../../core/search/question.ts";
import { stemsOf } from "../../../core/search/stems.ts";
import { clip, oneLine, quoted } from "../../../core/text/text.ts";
import type { CatalogueEntry } from "../documents/catalogue-entry.ts";
import { InvalidDocument, LibraryDocument, unquoted } from "../documents/document.ts";
import { documentPaths, newTarget, readDocumentFile, writeDocumentFile } from "../documents/files.ts";
import { type DocumentIdentity, identityOf } from "../documents/identity.ts";
import { sentencesOf } from "../documents/sentences.ts";
import { exchangesOf, type TraceExchange } from "../documents/trace.ts";
import { deriveDocumentId, LIBRARY_FORMAT } from "../folder.ts";
import type { Library } from "../library.ts";
import { TRACE } from "../limits.ts";

export interface StagedExchange extends DocumentIdentity {
  path: string;
  document: LibraryDocument;
  /**
   * "pending", "accepted" or "rejected". The file stays after the review, or else the exchange would be
   * staged again.
   */
  status: string;
  text: string;
}

const TITLE_CHARS_MAX = 80;

export function readStagedExchanges(
  { folder, redact }: Library,
  warn: (message: string) => void,
): StagedExchange[] {
  return documentPaths(folder, "staged").flatMap((path) => {
    try {
      const document = readDocumentFile(folder, path);
      const text = document.sections.map(({ heading, body }) => `${heading}: ${unquoted(body)}`).join("\n\n");
      const { title, ...identity } = identityOf("staged", path, document);
      const status = document.field("status").toLowerCase() || "pending";
      return { ...identity, title: redact(title), path, document, status, text: redact(text) };
    } catch (error) {
      if (!(error instanceof InvalidDocument)) throw error;
      warn(`${path} ${error.message}.`);
      return [];
    }
  });
}

/**
 * Stages up to `limit` exchanges that have never been staged, latest first. With `about`, only exchanges that
 * contain all its words are staged. `more` says whether the limit left some out.
 */
export function stageExchanges(
  library: Library,
  traces: readonly CatalogueEntry[],
  { about = "", limit, warn }: { about?: string; limit: number; warn(message: string): void },
): { ids: string[]; more: boolean } {
  const known = new Set(readStagedExchanges(library, warn).map(({ id }) => id));
  const question = new Question(about);
  const ids: string[] = [];
  for (const trace of traces.toReversed()) {
    for (const exchange of exchangesOf(readDocumentFile(library.folder, trace.path)).reverse()) {
      const id = deriveDocumentId("staged", trace.id, exchange.at, exchange.messages[0]?.text ?? "");
      if (known.has(id) || exchange.text.length < TRACE.stagedCharsMin || !isAbout(exchange, question))
        continue;
      if (ids.length === limit) return { ids, more: true };
      const document = stagedDocumentOf(exchange, { id, namespace: trace.namespace, trace: trace.id });
      const { path, existing } = newTarget(library.folder, "staged", { ...trace, id }, document.title);
      if (!existing) writeDocumentFile(library.folder, path, document);
      known.add(id);
      ids.push(id);
    }
  }
  return { ids, more: false };
}

function isAbout({ text }: TraceExchange, question: Question): boolean {
  const stems = new Set(stemsOf(text));
  const shares = question.shares((term) => Number(stems.has(term)));
  return [...shares].every(([term, share]) => share === 0 || stems.has(term));
}

function stagedDocumentOf(
  { at, messages, text }: TraceExchange,
  fields: Record<string, string>,
): LibraryDocument {
  const document = new LibraryDocument(
    clip(sentencesOf(messages[0]?.text ?? "")[0] ?? oneLine(text), TITLE_CHARS_MAX),
  );
  document.setFields({ format: String(LIBRARY_FORMAT), ...fields, at, status: "pending" });
  document.sections = messages.map(({ speaker, text: body }) => ({ heading: speaker, body: quoted(body) }));
  return document;
}

export function saveReviewDecision(
  { folder }: Library,
  { path, document }: StagedExchange,
  status: "accepted" | "rejected",
): void {
  document.setFields({ status });
  writeDocumentFile(folder, path, document);
}
