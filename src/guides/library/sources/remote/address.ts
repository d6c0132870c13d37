// Passes a remote address to its reader: GitHub, YouTube, or the one for any other web address.
import type { ReadSourceOptions } from "../options.ts";
import type { SourceOutcome } from "../source.ts";
import { UnreadableSource } from "../unreadable.ts";
import { isWebAddress } from "./download.ts";
import { parseGitHubAddress } from "./github-address.ts";
import { readWeb } from "./web.ts";

const YOUTUBE_HOST = /^((www|m|music)\.)?(youtube(-nocookie)?\.com|youtu\.be)$/;

export async function* readAddress(
  address: string,
  options: ReadSourceOptions,
): AsyncGenerator<SourceOutcome> {
  const location = parseGitHubAddress(address);
  if (location) return yield* (await import("./github.ts")).readGitHub(location, options);

  const url = webAddressOf(address);
  const sources = YOUTUBE_HOST.test(url.hostname)
    ? (await import("./youtube.ts")).readYouTube(url, options)
    : await readWeb(url, options);
  for await (const source of sources) yield { kind: "read", source };
}

function webAddressOf(address: string): URL {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !isWebAddress(url))
    throw new UnreadableSource(
      "it is not a web address",
      "Give a path, or an address that begins with https://.",
    );
  if (url.username || url.password)
    throw new UnreadableSource("it has a login in it", "Download or clone it yourself, and add that.");
  return url;
}
