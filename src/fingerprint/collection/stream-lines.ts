import { LINE_CHARS_MAX } from "../../core/limits.ts";
import { encodingOf } from "../../core/text/decode.ts";

/**
 * Splits a stream of bytes into lines, at LF, CRLF or CR. The text is UTF-16 after such a byte order mark,
 * and else UTF-8. A line that is too long to hold is yielded as undefined. `onBytes` reports progress.
 */
export async function* linesOf(
  chunks: AsyncIterable<Buffer>,
  onBytes?: (count: number) => void,
): AsyncGenerator<string | undefined> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let unfinished: string | undefined = "";
  let endedInReturn = false;
  const joined = (piece: string): string | undefined =>
    unfinished === undefined || unfinished.length + piece.length > LINE_CHARS_MAX
      ? undefined
      : unfinished + piece;
  for await (const chunk of chunks) {
    decoder ??= new TextDecoder(encodingOf(chunk));
    const text = decoder.decode(chunk, { stream: true });
    // A chunk may end between the two halves of a CRLF.
    const pieces = (endedInReturn ? text.replace(/^\n/, "") : text).split(/\r\n?|\n/);
    if (text !== "") endedInReturn = text.endsWith("\r");
    const last = pieces.pop() ?? "";
    for (const piece of pieces) {
      yield joined(piece);
      unfinished = "";
    }
    unfinished = joined(last);
    onBytes?.(chunk.length);
  }
  yield unfinished;
}
