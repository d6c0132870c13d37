// Passes a remote address to its reader: GitHub, YouTube, or the one for any other web address.
import type { ReadOptions } from "../options.ts";
import type { Reading } from "../source.ts";
import { Unreadable } from "../unreadable.ts";
import { isWebAddress } from "./download.ts";
import { gitHubPlaceOf } from "./github-address.ts";
import { readWeb } from "./web.ts";

const YOUTUBE_HOST = /^((www|m|music)\.)?(youtube(-nocookie)?\.com|youtu\.be)$/;

export async function* readAddress(address: string, options: ReadOptions): AsyncGenerator<Reading> {
  const place = gitHubPlaceOf(address);
  if (place) return yield* (await import("./github.ts")).readGitHub(place, options);

  const url = webAddressOf(address);
  const sources = YOUTUBE_HOST.test(url.hostname)
    ? (await import("./youtube.ts")).readYouTube(url, options)
    : await readWeb(url, options);
  for await (const source of sources) yield { kind: "read", source };
}

function webAddressOf(address: string): URL {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !isWebAddress(url))
    throw new Unreadable("it is not a web address", "Give a path, or an address that begins with https://.");
  if (url.username || url.password)
    throw new Unreadable("it has a login in it", "Download or clone it yourself, and add that.");
  return url;
}
