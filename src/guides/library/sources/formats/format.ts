// Maps file extensions and HTTP media types to the formats that the library can read.
import { extname } from "node:path";
import type { FORMAT_BYTES_MAX } from "../limits.ts";

export type SourceFormat = keyof typeof FORMAT_BYTES_MAX;

/** The bytes of one file or download, as a format's reader gets them. */
export interface SourceContent {
  address: string;
  /** The title to use if the source states none, usually the file's name. */
  name: string;
  bytes: Uint8Array;
  /** The charset from the response's Content-Type header, if there is one. */
  charset?: string;
}

const EXTENSIONS: Record<SourceFormat, readonly string[]> = {
  markdown: ["md", "markdown", "mdown", "mkd", "mdx"],
  text: ["txt", "text", "rst", "adoc", "org"],
  html: ["html", "htm", "xhtml"],
  vtt: ["vtt"],
  srt: ["srt"],
  bookmarks: ["json"],
  pdf: ["pdf"],
  image: ["png", "jpg", "jpeg", "gif", "webp", "tif", "tiff", "bmp"],
};

const MEDIA_TYPES: Record<SourceFormat, RegExp> = {
  markdown: /^text\/(x-)?markdown$/,
  text: /^text\/plain$/,
  html: /^(text\/html|application\/xhtml\+xml)$/,
  vtt: /^text\/vtt$/,
  srt: /^(application\/x-subrip|text\/srt)$/,
  bookmarks: /^application\/json$/,
  pdf: /^application\/(x-)?pdf$/,
  image: /^image\/(png|jpeg|gif|webp|tiff|bmp)$/,
};

const FORMATS = Object.keys(EXTENSIONS) as SourceFormat[];

export const NAME_A_SOURCE =
  "Give Markdown, text, HTML, PDF, VTT, SRT, an image, or X bookmarks as JSON, with the usual extension.";

export const extensionOf = (name: string): string => extname(name).slice(1).toLowerCase();

export function formatOfName(name: string): SourceFormat | undefined {
  if (/^readme$/i.test(name)) return "text";
  return FORMATS.find((format) => EXTENSIONS[format].includes(extensionOf(name)));
}

export function formatOfMediaType(mediaType: string): SourceFormat | undefined {
  return FORMATS.find((format) => MEDIA_TYPES[format].test(mediaType));
}
