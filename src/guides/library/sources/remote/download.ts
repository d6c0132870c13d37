// Downloads a web address, with bounds on size, time and redirects.
import type { IncomingMessage } from "node:http";
import { pipeline } from "node:stream";
import { MIMEType } from "node:util";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import { messageOf } from "../../../../core/errors.ts";
import { formatDuration } from "../../../../core/time/duration.ts";
import { formatOfMediaType, formatOfName, NAME_A_SOURCE, type SourceFormat } from "../formats/format.ts";
import { FETCH, FORMAT_BYTES_MAX } from "../limits.ts";
import { tooLarge, UnreadableSource } from "../unreadable.ts";
import { type GetOptions, get, SYSTEM_RESOLVER } from "./get.ts";
import type { NetworkZone } from "./zones.ts";

export interface Download {
  format: SourceFormat;
  bytes: Uint8Array;
  charset: string | undefined;
}

const REDIRECTS = [301, 302, 303, 307, 308];
const UNTYPED = "application/octet-stream";
/**
 * Servers send these media types for any file that they do not recognise, so the file's extension is used
 * instead.
 */
const DOWNLOAD_TYPE = /^(application|binary)\/(octet-stream|(x-|force-)?download)$/;
const SAVE_IT = "Check the address. If it opens in a browser, save it there and add the file.";

export const isWebAddress = ({ protocol }: URL): boolean => protocol === "http:" || protocol === "https:";

export async function download(
  address: URL,
  deadlineMs = FETCH.deadlineMs,
  network = SYSTEM_RESOLVER,
): Promise<Download> {
  const controller = new AbortController();
  const late = new UnreadableSource(`it did not arrive in ${formatDuration(deadlineMs)}`, SAVE_IT);
  const deadline = setTimeout(() => controller.abort(), deadlineMs);
  try {
    const { url, response } = await follow(address, { network, signal: controller.signal });
    const body = await bodyOf(url, response);
    // If the deadline cuts off a body that has no Content-Length, the stream seems to end normally. This
    // check catches that.
    controller.signal.throwIfAborted();
    return body;
  } catch (error) {
    if (error instanceof UnreadableSource) throw error;
    if (controller.signal.aborted) throw late;
    // Connecting to a host with several IP addresses fails with one error for each. The first is reported.
    const cause: unknown = error instanceof AggregateError ? error.errors[0] : error;
    throw new UnreadableSource(`the request failed (${messageOf(cause)})`, SAVE_IT);
  } finally {
    clearTimeout(deadline);
    // This closes the connection if the body was rejected before its end.
    controller.abort();
  }
}

async function follow(
  first: URL,
  options: Omit<GetOptions, "from">,
): Promise<{ url: URL; response: IncomingMessage }> {
  let [url, from]: [URL, NetworkZone | undefined] = [first, undefined];
  for (let redirects = 0; redirects <= FETCH.redirects; redirects++) {
    const { response, zone } = await get(url, { ...options, from });
    const { statusCode = 0, headers } = response;
    if (statusCode >= 200 && statusCode < 300) return { url, response };
    response.destroy();
    const location = REDIRECTS.includes(statusCode) && headers.location;
    if (!location) throw new UnreadableSource(`the server answered ${statusCode}`, SAVE_IT);
    // Node decodes headers as Latin-1, but servers write the Location header in UTF-8.
    [url, from] = [new URL(Buffer.from(location, "latin1").toString(), url), zone];
    if (!isWebAddress(url)) throw new UnreadableSource("it redirects to what is no web address", SAVE_IT);
  }
  throw new UnreadableSource(`it redirects more than ${FETCH.redirects} times`, SAVE_IT);
}

async function bodyOf(url: URL, response: IncomingMessage): Promise<Download> {
  const { headers } = response;
  const { essence, params } = mediaTypeOf(headers["content-type"]);
  const isVague = essence === "text/plain" || DOWNLOAD_TYPE.test(essence);
  const byName = isVague ? formatOfName(url.pathname) : undefined;
  // Papers are often served with neither a media type nor an extension, so such a download is tried as a PDF.
  const isUnknown = !byName && DOWNLOAD_TYPE.test(essence);
  const format = isUnknown ? "pdf" : (byName ?? formatOfMediaType(essence));
  const notTaken = new UnreadableSource(
    `its type is ${essence}, which the library does not take`,
    NAME_A_SOURCE,
  );
  if (!format) throw notTaken;

  const bytesMax = FORMAT_BYTES_MAX[format];
  if (Number(headers["content-length"]) > bytesMax) throw tooLarge(bytesMax);
  const chunks: Uint8Array[] = [];
  let total = 0;
  for await (const chunk of decompressed(response)) {
    total += chunk.length;
    if (total > bytesMax) throw tooLarge(bytesMax);
    chunks.push(chunk);
  }
  const bytes = Buffer.concat(chunks);
  if (isUnknown && !bytes.includes("%PDF-")) throw notTaken;
  return { format, bytes, charset: params.get("charset") ?? undefined };
}

function decompressed(response: IncomingMessage): AsyncIterable<Uint8Array> {
  const encoding = response.headers["content-encoding"]?.toLowerCase() ?? "";
  if (!/^(br|(x-)?gzip|deflate)$/.test(encoding)) return response;
  // `pipeline` passes an error of either stream on to whoever reads the result, so the callback has nothing
  // to do.
  return pipeline(response, encoding === "br" ? createBrotliDecompress() : createUnzip(), () => {});
}

function mediaTypeOf(header: string | undefined): MIMEType {
  try {
    // A header that was sent twice may arrive as a comma-separated list.
    return new MIMEType(header?.split(",")[0] ?? UNTYPED);
  } catch {
    return new MIMEType(UNTYPED);
  }
}
