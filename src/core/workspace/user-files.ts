// Edits files that belong to the user, such as a host's settings, and keeps their encoding, permissions and
// links.

import { isUtf8 } from "node:buffer";
import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmdirSync,
  rmSync,
  statSync,
} from "node:fs";
import { dirname, resolve } from "node:path";
import { messageOf, WaysignError } from "../errors.ts";
import { cannotWrite, isDanglingLink, writeOrExplain } from "../files/files.ts";
import { realPath } from "../files/paths.ts";
import { encodingOf } from "../text/decode.ts";
import { HOST_FILE_BYTES_MAX } from "./limits.ts";

export interface TextFile {
  /** Undefined where there is no such file. */
  text: string | undefined;
  encode(text: string): Buffer;
}

const BYTE_ORDER_MARK = "\ufeff";

export function readTextFile(path: string): TextFile {
  if (!existsSync(path)) return { text: undefined, encode: (text) => Buffer.from(text) };
  const bytes = readBytes(path);
  const detected = bytes.length % 2 === 0 ? encodingOf(bytes) : "utf-8";
  // A file that is not UTF-8 is read as Latin-1, by which every byte is written back as it was.
  const narrow = isUtf8(bytes) ? "utf8" : "latin1";
  const encoding = detected === "utf-8" ? narrow : "utf16le";
  const ordered = (buffer: Buffer): Buffer =>
    detected === "utf-16be" ? Buffer.from(buffer).swap16() : buffer;
  const whole = ordered(bytes).toString(encoding);
  const mark = whole.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
  function encode(text: string): Buffer {
    if (encoding === "latin1" && /[^\0-\xff]/.test(text)) throw notInUnicode(path);
    return ordered(Buffer.from(mark + text, encoding));
  }
  return { text: whole.slice(mark.length), encode };
}

function notInUnicode(path: string): WaysignError {
  return new WaysignError("bad_input", {
    message: `${path} is not in UTF-8, and cannot hold the new text.`,
    next: "Nothing changed. Save it as UTF-8, and try again.",
  });
}

function readBytes(path: string): Buffer {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error("it is not a regular file");
    if (stats.size > HOST_FILE_BYTES_MAX)
      throw new Error(`it is larger than ${HOST_FILE_BYTES_MAX / 2 ** 20} MiB`);
    return readFileSync(path);
  } catch (cause) {
    throw new WaysignError("bad_config", {
      message: `Cannot read ${path}: ${messageOf(cause)}.`,
      next: "Nothing changed. Make it a readable file.",
      details: { file: path },
      cause,
    });
  }
}

/**
 * The file that a write to this path changes. So a symbolic link stays a link, even one whose target does not
 * exist yet.
 */
export function targetOf(path: string): string {
  const real = realPath(path);
  return isDanglingLink(real) ? realPath(resolve(dirname(real), readlinkSync(real))) : real;
}

export function nearestExisting(path: string): string {
  return existsSync(path) ? path : nearestExisting(dirname(path));
}

export function checkWritable(path: string): void {
  try {
    const target = targetOf(path);
    accessSync(nearestExisting(target), constants.W_OK);
    accessSync(`${nearestExisting(dirname(target))}/`, constants.W_OK);
  } catch (cause) {
    throw cannotWrite(path, cause);
  }
}

export function writeInPlace(path: string, bytes: Buffer, modeIfNew: number): void {
  const target = targetOf(path);
  const mode = statSync(target, { throwIfNoEntry: false })?.mode;
  writeOrExplain(target, bytes, mode ?? modeIfNew);
  // The umask may have removed some of the permissions that the file had.
  if (mode !== undefined) chmodSync(target, mode);
}

export function isEmptyFolder(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isDirectory() === true && readdirSync(path).length === 0;
}

/** Removes a file, and each folder above it that is then empty, up to one for which `keeps` is true. */
export function removeFile(path: string, keeps: (folder: string) => boolean): void {
  rmSync(targetOf(path), { force: true });
  for (let folder = dirname(path); isEmptyFolder(folder) && !keeps(folder); folder = dirname(folder))
    rmdirSync(folder);
}
