// The board, as the server sends it whenever it changes.
import { createParser } from "eventsource-parser";
import { type ComponentChildren, createContext, type JSX } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import { SECOND } from "../../../../core/time/duration.ts";
import type { Frame, Picture } from "../../server/live.ts";
import { PAGE_AWAY, type Refusal } from "./api.ts";
import { keyHeader } from "./key.ts";

interface Live {
  /** The last one that came. */
  picture?: Picture;
  /** Why no newer one comes. */
  lost?: Refusal;
}

const RETRY_MS = 3 * SECOND;

const LiveContext = createContext<Live>({});

export const useLive = (): Live => useContext(LiveContext);

export function LiveBoard({ children }: { children: ComponentChildren }): JSX.Element {
  const [live, setLive] = useState<Live>({});
  useEffect(() => follow((news) => setLive((last) => ({ ...last, ...news }))), []);
  return <LiveContext.Provider value={live}>{children}</LiveContext.Provider>;
}

function follow(tell: (news: Live) => void): void {
  let current: AbortController | undefined;
  const show = (frame: Frame): void =>
    tell("error" in frame ? { lost: frame.error } : { picture: frame.picture, lost: undefined });

  // A browser has only six connections to one server, so a tab that is hidden gives up its own.
  async function connect(): Promise<void> {
    current?.abort();
    if (document.hidden) return;
    current = new AbortController();
    const { signal } = current;
    const lost = await readFrames(show, signal).catch(() => PAGE_AWAY);
    if (signal.aborted) return;
    tell({ lost });
    if (lost.code !== "unauthorized") setTimeout(connect, RETRY_MS);
  }

  document.addEventListener("visibilitychange", connect);
  // Another tab has been given a new key.
  window.addEventListener("storage", connect);
  void connect();
}

/** Returns why no more come. It uses `fetch`, since an `EventSource` cannot send the key. */
async function readFrames(show: (frame: Frame) => void, signal: AbortSignal): Promise<Refusal> {
  const response = await fetch("/api/events", { headers: keyHeader(), signal });
  if (!response.ok) return ((await response.json()) as { error: Refusal }).error;
  const parser = createParser({ onEvent: ({ data }) => show(JSON.parse(data) as Frame) });
  await response.body
    ?.pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: parser.feed }));
  return PAGE_AWAY;
}
