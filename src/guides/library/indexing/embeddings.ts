// Computes the missing embeddings of a library's sections with the configured model. Vectors of private
// sections go to the private index, and those of shared sections to the knowledge base.

import { isDeepStrictEqual } from "node:util";
import type { Progress } from "../../../core/terminal/progress.ts";
import type { RequestOf } from "../../../knowledge/knowledge.ts";
import type { SectionText } from "../../../knowledge/library/types.ts";
import { type Library, type LibraryState, withLibraryLock } from "../library.ts";
import { EMBEDDING_BATCH, LIBRARY } from "../limits.ts";
import { readPrivateIndex, writePrivateIndex } from "../private-index/database.ts";
import { sectionsWithoutVector, storeVectors } from "../private-index/vectors.ts";
import { isProviderError } from "../providers/call.ts";
import { embed } from "../providers/embed.ts";
import type { Provider } from "../providers/provider.ts";
import type { IndexConnection } from "./send.ts";
import { readSendState, type SendState, writeSendState } from "./send-state.ts";

export interface EmbedOptions {
  /**
   * The length of the model's vectors, if the caller has just received one. It is compared as well as the
   * model's name, because a server may start to run another model under the same name.
   */
  dimensions?: number;
  batchesMax?: number;
  waitMs?: number;
  progress?: Progress;
  signal?: AbortSignal;
}

export interface EmbedOutcome {
  sections: number;
  isComplete: boolean;
  /** How many sections the provider rejected. Keyword search still finds them. */
  refused: number;
}

interface VectorStore {
  missing(request: Omit<RequestOf<"libraryUnembedded">, "libraryId">): Promise<SectionText[]>;
  store(request: Omit<RequestOf<"libraryEmbed">, "libraryId">): Promise<unknown>;
  tidy?(): Promise<unknown>;
}

const NOTHING_TO_DO = { sections: 0, isComplete: true, refused: 0 };

export async function embedLibrary(
  library: Library,
  provider: Provider,
  connection: IndexConnection,
  options: EmbedOptions = {},
): Promise<EmbedOutcome> {
  if (!library.hasDocuments) return NOTHING_TO_DO;
  const [state, { address }, { model }] = [library.state(), connection, provider];
  const before = readSendState(state, address);
  const isSharedDue =
    before?.isWhole &&
    before.parts.team &&
    !before.embeddedBy?.startsWith(embeddedByValue(provider, options.dimensions));
  const first = { model, dimensions: options.dimensions, after: "", limit: 1 };
  if (!isSharedDue && !readPrivateIndex(state, (db) => sectionsWithoutVector(db, first))?.length)
    return NOTHING_TO_DO;

  const { waitMs = LIBRARY.lockWaitMs.command, signal } = options;
  const done = await withLibraryLock(state, "embeddings", { waitMs, signal }, async () => {
    const dimensions = options.dimensions ?? (await embed(provider, ["waysign"]))[0]?.length ?? 0;
    const stores = [privateStore(state), ...(isSharedDue ? [sharedStore(state, connection)] : [])];
    const embedded = await embedMissing(stores, provider, { ...options, dimensions });
    if (embedded.isComplete && isSharedDue)
      await recordComplete(state, address, before, embeddedByValue(provider, dimensions));
    return embedded;
  });
  return done ?? { ...NOTHING_TO_DO, isComplete: false };
}

function privateStore(state: LibraryState): VectorStore {
  return {
    missing: async (request) => readPrivateIndex(state, (db) => sectionsWithoutVector(db, request)) ?? [],
    store: async (request) => writePrivateIndex(state, (db) => storeVectors(db, request)),
  };
}

function sharedStore(
  { ids: { team: libraryId } }: LibraryState,
  { knowledge }: IndexConnection,
): VectorStore {
  return {
    missing: (request) => knowledge.libraryUnembedded({ ...request, libraryId }),
    store: (request) => knowledge.libraryEmbed({ ...request, libraryId }),
    tidy: () => knowledge.libraryTidy({ libraryId }),
  };
}

/**
 * The value of `SendState.embeddedBy`. Without `dimensions` it is a prefix that matches any length of vector.
 */
const embeddedByValue = ({ model }: Provider, dimensions?: number): string =>
  `${model}\n${dimensions ? `${dimensions}\n` : ""}`;

/**
 * Records that every shared section has a vector, unless more documents were sent while the embedding ran.
 */
async function recordComplete(
  state: LibraryState,
  address: string,
  before: SendState,
  embeddedBy: string,
): Promise<void> {
  await withLibraryLock(state, "index", { waitMs: 0 }, async () => {
    const sendState = readSendState(state, address);
    if (sendState && isDeepStrictEqual(sendState.parts, before.parts))
      writeSendState(state, address, { ...sendState, embeddedBy });
  });
}

async function embedMissing(
  stores: readonly VectorStore[],
  provider: Provider,
  {
    dimensions,
    batchesMax = Number.POSITIVE_INFINITY,
    progress,
    signal,
  }: EmbedOptions & { dimensions: number },
): Promise<EmbedOutcome> {
  const [{ model }, total] = [provider, { sections: 0, refused: 0 }];
  let batches = 0;
  for (const { missing, store, tidy } of stores) {
    for (let after = ""; ; ) {
      signal?.throwIfAborted();
      const texts = await missing({ model, dimensions, after, limit: EMBEDDING_BATCH.inputs });
      if (texts.length === 0) break;
      if (batches++ >= batchesMax) return { ...total, isComplete: false };
      progress?.(`Embedding the library: ${total.sections} sections`);
      const vectors = await vectorsOf(provider, texts);
      await store({ model, vectors });
      total.sections += vectors.length;
      total.refused += texts.length - vectors.length;
      after = texts.at(-1)?.hash ?? "";
    }
    await tidy?.();
  }
  return { ...total, isComplete: true };
}

/**
 * Embeds a batch. Local servers accept less input than OpenAI does, so a rejected batch is retried in halves,
 * and a single rejected text is skipped.
 */
async function vectorsOf(
  provider: Provider,
  texts: readonly SectionText[],
): Promise<{ hash: string; values: number[] }[]> {
  try {
    const vectors = await embed(
      provider,
      texts.map(({ text }) => text),
    );
    return texts.map(({ hash }, index) => ({ hash, values: vectors[index] ?? [] }));
  } catch (error) {
    if (!isProviderError(error) || error.details.lasting) throw error;
    if (texts.length === 1) return [];
    const half = Math.ceil(texts.length / 2);
    return [
      ...(await vectorsOf(provider, texts.slice(0, half))),
      ...(await vectorsOf(provider, texts.slice(half))),
    ];
  }
}
