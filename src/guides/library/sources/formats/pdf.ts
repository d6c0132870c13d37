// Reads a PDF as a source. Each page is a section, and is split further at the headings that most papers
// have.
import { getDocumentProxy } from "unpdf";
import * as z from "zod/mini";
import { messageOf } from "../../../../core/errors.ts";
import { oneLine } from "../../../../core/text/text.ts";
import { formatDuration } from "../../../../core/time/duration.ts";
import { PDF, TEXT_BYTES_MAX } from "../limits.ts";
import type { LibrarySource, SourceSection } from "../source.ts";
import { IN_PARTS, tooLarge, UnreadableSource } from "../unreadable.ts";
import type { SourceContent } from "./format.ts";
import { linesOf, type PdfLine, type PdfTextItem, textOfLines, titleAmong } from "./pdf-lines.ts";

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;

/** The verbosity of PDF.js. At any higher level it prints warnings to stdout. */
const ERRORS_ONLY = 0;
/** Titles that programs fill in when the author gave none, such as "Microsoft Word - draft.docx". */
const PLACEHOLDER_TITLE = /^(untitled|microsoft word - .*|.*\.(docx?|dvi|tex|pdf|odt|indd))$/i;
const USUAL_NAMES = [
  "Abstract|Summary|Introduction|Background|Related Work|Methods?|Methodology|Experiments|Evaluation|Results",
  "Discussion|Limitations|Conclusions?(?: and Future Work)?|Acknowledge?ments|References",
  "摘要|引言|结论|参考文献|概要|はじめに|結論",
].join("|");
/** One of the usual headings alone on its line, with or without a number. */
const USUAL_HEADING = new RegExp(`^(?:[\\dIVX]{1,4}\\.? )?(?:${USUAL_NAMES})$`, "i");
const NO_TEXT = {
  reason: "no text could be taken from its pages, which may be scans or have fonts that are not embedded",
  next: "Give it a text layer, for example with `ocrmypdf`, or add its pages as images.",
};

const information = z.object({ Title: z.optional(z.string()), Author: z.optional(z.string()) });

export async function readPdf({ address, name, bytes }: SourceContent): Promise<LibrarySource> {
  const pdf = await open(bytes);
  try {
    if (pdf.numPages > PDF.pages) throw new UnreadableSource(`it has more than ${PDF.pages} pages`, IN_PARTS);
    const pages = await pagesOf(pdf);
    const sections = pages.flatMap(sectionsOfPage);
    const { Title = "", Author = "" } = information.safeParse((await pdf.getMetadata()).info).data ?? {};
    const statedTitle = PLACEHOLDER_TITLE.test(oneLine(Title)) ? "" : oneLine(Title);
    return {
      type: "paper",
      address,
      title: statedTitle || titleAmong(pages[0] ?? []) || name,
      sections,
      author: oneLine(Author) || undefined,
      noTextReason: sections.length === 0 ? NO_TEXT : undefined,
    };
  } finally {
    await pdf.destroy();
  }
}

async function open(bytes: Uint8Array): Promise<Pdf> {
  try {
    // The bytes are copied, because PDF.js rejects a Buffer and takes ownership of the memory that it is
    // given.
    return await getDocumentProxy(new Uint8Array(bytes), { verbosity: ERRORS_ONLY });
  } catch (error) {
    if (error instanceof Error && error.name === "PasswordException")
      throw new UnreadableSource("it needs a password", "Save a copy without one, and add that.");
    throw new UnreadableSource(`it is not a valid PDF (${messageOf(error)})`, "Download or export it again.");
  }
}

async function pagesOf(pdf: Pdf): Promise<PdfLine[][]> {
  const endMs = performance.now() + PDF.parseMs;
  const pages: PdfLine[][] = [];
  let textBytes = 0;
  for (let number = 1; number <= pdf.numPages; number++) {
    const page = await pdf.getPage(number);
    const pieces: PdfTextItem[] = [];
    // The text is streamed, so that the limits on size and time also apply within a single page.
    const stream: AsyncIterable<{ items: PdfTextItem[] }> = page
      .streamTextContent()
      .values({ preventCancel: true });
    for await (const { items } of stream) {
      for (const item of items) textBytes += Buffer.byteLength(item.str);
      if (textBytes > TEXT_BYTES_MAX) throw tooLarge(TEXT_BYTES_MAX, "its text");
      if (performance.now() > endMs)
        throw new UnreadableSource(`it was not read in ${formatDuration(PDF.parseMs)}`, IN_PARTS);
      pieces.push(...items);
    }
    pages.push(linesOf(pieces));
    page.cleanup();
  }
  return pages;
}

/** A heading is not carried over to the next page, which may belong to a heading that was not recognised. */
function sectionsOfPage(lines: readonly PdfLine[], index: number): SourceSection[] {
  const parts = [{ headings: [] as string[], lines: [] as PdfLine[] }];
  for (const [position, line] of lines.entries()) {
    // A line such as "results" in lower case is the end of a wrapped sentence, and not a heading.
    const isHeading =
      USUAL_HEADING.test(line.text) && !/^[a-z]/.test(line.text) && position < lines.length - 1;
    if (isHeading && parts.at(-1)?.lines.length !== 0) parts.push({ headings: [line.text], lines: [] });
    else if (isHeading) parts.at(-1)?.headings.push(line.text);
    else parts.at(-1)?.lines.push(line);
  }
  return parts
    .map(({ headings, lines }) => ({ headings, locator: `page ${index + 1}`, text: textOfLines(lines) }))
    .filter(({ text }) => text);
}
