import { StringDecoder } from "node:string_decoder";
import { BYTE_ORDER_MARK_BYTES, decode, encodingOf } from "../../core/text/decode.ts";
import { LineBuffer } from "./line-buffer.ts";
import { OutputWindow, WINDOW_CHARS_MAX } from "./window.ts";

const BYTE_ORDER_MARK = /^\ufeff/;

/** Gathers a running command's output in bounded memory: its head, its tail and the regions around errors. */
export class OutputCollector {
  readonly #window = new OutputWindow();
  readonly #streams: PipeDecoder[] = [];

  /**
   * Returns the function that takes one pipe's chunks. Lines of different pipes are never spliced together.
   */
  stream(): (chunk: Uint8Array) => void {
    const stream = new PipeDecoder();
    this.#streams.push(stream);
    return (chunk) => this.#window.push(stream.push(chunk));
  }

  /** What was kept so far, not yet redacted. */
  text(): string {
    const unfinished = this.#streams.map((stream) => stream.unfinished()).filter((line) => line !== "");
    return (this.#window.text() + unfinished.join("\n")).replace(BYTE_ORDER_MARK, "");
  }
}

/**
 * Applies the collector's bounds to output that is already in memory. A collector's own text is unchanged.
 */
export function condense(output: string): string {
  const buffer = new LineBuffer();
  const lines = buffer.push(output);
  if (lines.length <= WINDOW_CHARS_MAX) return lines + buffer.unfinished();
  const window = new OutputWindow();
  window.push(lines);
  return window.text() + buffer.unfinished();
}

/** Decodes one pipe's bytes into whole lines: as UTF-16 after such a byte order mark, and else as UTF-8. */
class PipeDecoder {
  readonly #lines = new LineBuffer();
  #firstBytes: Uint8Array = new Uint8Array();
  #decodeChunk: ((chunk: Uint8Array) => string) | undefined;

  push(chunk: Uint8Array): string {
    if (this.#decodeChunk) return this.#lines.push(this.#decodeChunk(chunk));

    const bytes = Buffer.concat([this.#firstBytes, chunk]);
    if (bytes.length < BYTE_ORDER_MARK_BYTES) {
      this.#firstBytes = bytes;
      return "";
    }
    this.#decodeChunk = chunkDecoder(bytes);
    return this.push(bytes);
  }

  unfinished(): string {
    return this.#decodeChunk ? this.#lines.unfinished() : decode(this.#firstBytes);
  }
}

function chunkDecoder(start: Uint8Array): (chunk: Uint8Array) => string {
  const encoding = encodingOf(start);
  if (encoding === "utf-8") {
    // StringDecoder is several times faster than a streaming TextDecoder.
    const decoder = new StringDecoder("utf8");
    return (chunk) => decoder.write(chunk);
  }
  const decoder = new TextDecoder(encoding);
  return (chunk) => decoder.decode(chunk, { stream: true });
}
