// Stages exchanges from traces for a person to review. Each staged exchange is a file in `staged/`, which
// that person may edit. It is not indexed, so no search finds it.

import { Question } from "../../../core/search/question.ts";
import { stemsOf } from "../../../core/search/stems.ts";
import { clip, oneLine, quoted } from "../../../core/text/text.ts";
import type { Listed } from "../documents/catalogue-entry.ts";
import { Page, PageFault, unquoted } from "../documents/document.ts";
import { pagePaths, placeOfNew, readPage, writePage } from "../documents/files.ts";
import { type Identity, identityOf } from "../documents/identity.ts";
import { sentencesOf } from "../documents/sentences.ts";
import { type Exchange, exchangesOf } from "../documents/trace.ts";
import { LIBRARY_FORMAT, pageId } from "../folder.ts";
import type { Library } from "../library.ts";
import { TRACE } from "../limits.ts";

export interface Staged extends Identity {
  path: string;
  page: Page;
  /**
   * "pending", "accepted" or "rejected". The file stays after the review, or else the exchange would be
   * staged again.
   */
  status: string;
  text: string;
}

const TITLE_CHARS_MAX = 80;

export function readStaged({ folder, redact }: Library, warn: (message: string) => void): Staged[] {
  return pagePaths(folder, "staged").flatMap((path) => {
    try {
      const page = readPage(folder, path);
      const text = page.sections.map(({ heading, body }) => `${heading}: ${unquoted(body)}`).join("\n\n");
      const { title, ...identity } = identityOf("staged", path, page);
      const status = page.field("status").toLowerCase() || "pending";
      return { ...identity, title: redact(title), path, page, status, text: redact(text) };
    } catch (error) {
      if (!(error instanceof PageFault)) throw error;
      warn(`${path} ${error.message}.`);
      return [];
    }
  });
}

/**
 * Stages up to `limit` exchanges that have never been staged, latest first. With `about`, only exchanges that
 * contain all its words are staged. `more` says whether the limit left some out.
 */
export function stage(
  library: Library,
  traces: readonly Listed[],
  { about = "", limit, warn }: { about?: string; limit: number; warn(message: string): void },
): { ids: string[]; more: boolean } {
  const known = new Set(readStaged(library, warn).map(({ id }) => id));
  const question = new Question(about);
  const ids: string[] = [];
  for (const trace of traces.toReversed()) {
    for (const exchange of exchangesOf(readPage(library.folder, trace.path)).reverse()) {
      const id = pageId("staged", trace.id, exchange.at, exchange.said[0]?.text ?? "");
      if (known.has(id) || exchange.text.length < TRACE.stagedCharsMin || !isAbout(exchange, question))
        continue;
      if (ids.length === limit) return { ids, more: true };
      const page = pageOf(exchange, { id, namespace: trace.namespace, trace: trace.id });
      const { path, found } = placeOfNew(library.folder, "staged", { ...trace, id }, page.title);
      if (!found) writePage(library.folder, path, page);
      known.add(id);
      ids.push(id);
    }
  }
  return { ids, more: false };
}

function isAbout({ text }: Exchange, question: Question): boolean {
  const stems = new Set(stemsOf(text));
  const shares = question.shares((term) => Number(stems.has(term)));
  return [...shares].every(([term, share]) => share === 0 || stems.has(term));
}

function pageOf({ at, said, text }: Exchange, fields: Record<string, string>): Page {
  const page = new Page(clip(sentencesOf(said[0]?.text ?? "")[0] ?? oneLine(text), TITLE_CHARS_MAX));
  page.setFields({ format: String(LIBRARY_FORMAT), ...fields, at, status: "pending" });
  page.sections = said.map(({ speaker, text: words }) => ({ heading: speaker, body: quoted(words) }));
  return page;
}

export function settle({ folder }: Library, { path, page }: Staged, status: "accepted" | "rejected"): void {
  page.setFields({ status });
  writePage(folder, path, page);
}
