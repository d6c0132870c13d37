// Reads an image as a source, with the text that tesseract (OCR) finds in it.
import type { Env } from "../../../../core/files/paths.ts";
import { isOnPath } from "../../../../core/system/program.ts";
import { OCR } from "../limits.ts";
import { runProgram } from "../run-program.ts";
import type { LibrarySource } from "../source.ts";
import { UnreadableSource } from "../unreadable.ts";
import type { SourceContent } from "./format.ts";

/**
 * The first bytes of each image format, in hexadecimal. They are checked because tesseract treats any other
 * input as a list of paths to open.
 */
const SIGNATURES = {
  "image/png": /^89504e470d0a1a0a/,
  "image/jpeg": /^ffd8ff/,
  "image/gif": /^474946383[79]61/,
  "image/webp": /^52494646.{8}57454250/,
  "image/tiff": /^(49492a00|4d4d002a)/,
  "image/bmp": /^424d.{8}00000000/,
};
const SIGNATURE_BYTES = 12;
const OR_DESCRIBE = "set a provider's model that can describe images";

export async function readImage({ address, name, bytes }: SourceContent, env: Env): Promise<LibrarySource> {
  const image = { mediaType: mediaTypeOf(bytes), bytes };
  const source: LibrarySource = { type: "image", address, title: name, sections: [], image };
  try {
    return { ...source, sections: [{ headings: [], text: await textIn(bytes, env) }] };
  } catch (error) {
    if (!(error instanceof UnreadableSource)) throw error;
    return { ...source, noTextReason: { reason: error.message, next: error.next } };
  }
}

function mediaTypeOf(bytes: Uint8Array): string {
  const start = Buffer.from(bytes.subarray(0, SIGNATURE_BYTES)).toString("hex");
  const [mediaType] = Object.entries(SIGNATURES).find(([, signature]) => signature.test(start)) ?? [];
  if (mediaType) return mediaType;
  throw new UnreadableSource(
    "it is not a PNG, JPEG, GIF, WebP, TIFF or BMP image",
    "Save it as PNG or JPEG.",
  );
}

async function textIn(input: Uint8Array, env: Env): Promise<string> {
  if (!isOnPath("tesseract", env)) {
    const install = "Install it (Debian: tesseract-ocr; Homebrew: tesseract)";
    throw new UnreadableSource("tesseract is not installed", `${install}, or ${OR_DESCRIBE}.`);
  }
  const call = {
    // Tesseract's threads make it many times slower on a busy machine, so it gets only one.
    env: { OMP_THREAD_LIMIT: "1", ...env },
    deadlineMs: OCR.deadlineMs,
    next: `Save it again as PNG, or ${OR_DESCRIBE}.`,
  };
  const languages = languageFlags(await runProgram("tesseract", ["--list-langs"], call));
  const output = await runProgram("tesseract", ["stdin", "stdout", ...languages], { ...call, input });
  const text = output.replaceAll("\f", "\n").trim();
  if (text) return text;
  throw new UnreadableSource("tesseract found no text in it", `Write a note about it, or ${OR_DESCRIBE}.`);
}

/**
 * Selects all installed languages, unless there are too many. `osd` is not a language: it only detects a
 * page's orientation.
 */
function languageFlags(listing: string): string[] {
  const languages = listing.split(/\r?\n/).filter((line) => /^[a-z]{3}(_\w+)?$/.test(line) && line !== "osd");
  return languages.length > 0 && languages.length <= OCR.languages ? ["-l", languages.join("+")] : [];
}
