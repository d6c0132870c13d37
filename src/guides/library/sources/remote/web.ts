// Reads a web address as sources: the article of an HTML page, or a file in any other supported format.
import { posix } from "node:path";
import { unescape as percentDecoded } from "node:querystring";
import { formatOfName } from "../formats/format.ts";
import { sourcesOf } from "../formats/readers.ts";
import type { ReadSourceOptions } from "../options.ts";
import type { LibrarySource } from "../source.ts";
import { download } from "./download.ts";

const TRACKING = /^(utm_[a-z]+|fbclid|gclid)=/;

export async function readWeb(given: URL, { env, progress }: ReadSourceOptions): Promise<LibrarySource[]> {
  const address = stableAddress(given);
  progress?.(`Fetching from ${address.host}`);
  const { format, bytes, charset } = await download(address);
  const content = { address: address.href, name: nameOf(address), bytes, charset };
  if (format === "html") return [(await import("../formats/html/article.ts")).readArticle(content)];
  const sources = await sourcesOf(format, content, env);
  return sources.map((source) => (source.type === "note" ? { ...source, type: "article" } : source));
}

/**
 * The address under which the source is stored: the given one, without tracking parameters and fragment. The
 * target of a redirect is not used, because it may be a signed URL that differs every time.
 */
function stableAddress(given: URL): URL {
  const address = new URL(given);
  const parameters = address.search.slice(1).split("&");
  address.search = parameters.filter((parameter) => !TRACKING.test(parameter)).join("&");
  address.hash = "";
  return address;
}

function nameOf({ pathname, host }: URL): string {
  const { base, name } = posix.parse(pathname);
  return percentDecoded(formatOfName(base) ? name : base) || host;
}
