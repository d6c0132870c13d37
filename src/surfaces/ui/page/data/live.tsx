// Receives the server's stream of board snapshots, and provides the latest one to the views through
// `useLive`.
import { createParser } from "eventsource-parser";
import { type ComponentChildren, createContext, type JSX } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import { SECOND } from "../../../../core/time/duration.ts";
import type { BoardSnapshot, LiveFrame } from "../../server/live.ts";
import { type ApiError, SERVER_UNREACHABLE } from "./api.ts";
import { keyHeader } from "./key.ts";

interface Live {
  /** The latest snapshot. It is kept when the stream fails. */
  snapshot?: BoardSnapshot;
  /** Why updates have stopped, if they have. */
  streamError?: ApiError;
}

const RETRY_MS = 3 * SECOND;

const LiveContext = createContext<Live>({});

export const useLive = (): Live => useContext(LiveContext);

export function LiveBoard({ children }: { children: ComponentChildren }): JSX.Element {
  const [live, setLive] = useState<Live>({});
  useEffect(() => follow((change) => setLive((last) => ({ ...last, ...change }))), []);
  return <LiveContext.Provider value={live}>{children}</LiveContext.Provider>;
}

function follow(update: (change: Live) => void): void {
  let current: AbortController | undefined;
  const show = (frame: LiveFrame): void =>
    update(
      "error" in frame ? { streamError: frame.error } : { snapshot: frame.picture, streamError: undefined },
    );

  // A browser allows only six connections to one server, so a hidden tab closes its stream.
  async function connect(): Promise<void> {
    current?.abort();
    if (document.hidden) return;
    current = new AbortController();
    const { signal } = current;
    const streamError = await readFrames(show, signal).catch(() => SERVER_UNREACHABLE);
    if (signal.aborted) return;
    update({ streamError });
    if (streamError.code !== "unauthorized") setTimeout(connect, RETRY_MS);
  }

  document.addEventListener("visibilitychange", connect);
  // A storage event means that another tab has saved a new key.
  window.addEventListener("storage", connect);
  void connect();
}

/**
 * Reads the stream until it ends, and returns why it did. It uses `fetch`, as `EventSource` cannot send the
 * key.
 */
async function readFrames(show: (frame: LiveFrame) => void, signal: AbortSignal): Promise<ApiError> {
  const response = await fetch("/api/events", { headers: keyHeader(), signal });
  if (!response.ok) return ((await response.json()) as { error: ApiError }).error;
  const parser = createParser({ onEvent: ({ data }) => show(JSON.parse(data) as LiveFrame) });
  await response.body
    ?.pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: parser.feed }));
  return SERVER_UNREACHABLE;
}
