import { LINE_CHARS_MAX } from "../../core/limits.ts";
import { encodingOf } from "../../core/text/decode.ts";

/** In any encoding and with any line ends. Undefined for a line that is too long to hold. */
export async function* linesOf(
  chunks: AsyncIterable<Buffer>,
  onBytes?: (count: number) => void,
): AsyncGenerator<string | undefined> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let begun: string | undefined = "";
  let endedInReturn = false;
  const joined = (piece: string): string | undefined =>
    begun === undefined || begun.length + piece.length > LINE_CHARS_MAX ? undefined : begun + piece;
  for await (const chunk of chunks) {
    decoder ??= new TextDecoder(encodingOf(chunk));
    const text = decoder.decode(chunk, { stream: true });
    // A chunk may end between the two halves of a CRLF.
    const pieces = (endedInReturn ? text.replace(/^\n/, "") : text).split(/\r\n?|\n/);
    if (text !== "") endedInReturn = text.endsWith("\r");
    const last = pieces.pop() ?? "";
    for (const piece of pieces) {
      yield joined(piece);
      begun = "";
    }
    begun = joined(last);
    onBytes?.(chunk.length);
  }
  yield begun;
}
