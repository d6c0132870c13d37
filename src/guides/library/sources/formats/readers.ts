// Passes a file's bytes to the reader for its format. Each reader is imported on first use, with its parser.
import type { Env } from "../../../../core/files/paths.ts";
import type { LibrarySource } from "../source.ts";
import type { SourceContent, SourceFormat } from "./format.ts";

export async function sourcesOf(
  format: SourceFormat,
  content: SourceContent,
  env: Env,
): Promise<LibrarySource[]> {
  switch (format) {
    case "markdown":
      return [(await import("./markdown.ts")).readMarkdown(content)];
    case "text":
      return [(await import("./markdown.ts")).readText(content)];
    case "html":
      return [(await import("./html/page.ts")).readHtml(content)];
    case "pdf":
      return [await (await import("./pdf.ts")).readPdf(content)];
    case "vtt":
    case "srt":
      return [await (await import("./transcript.ts")).readTranscript(content)];
    case "bookmarks":
      return (await import("./bookmarks.ts")).readBookmarks(content);
    case "image":
      return [await (await import("./image.ts")).readImage(content, env)];
  }
}
