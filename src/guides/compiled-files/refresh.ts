// Decides whether a cached, compiled form of some files can be used, or must be compiled again. Pitfalls,
// playbooks and lock files are cached on the board so that a hook need not load a parser to read them.

import { isSameStamp } from "../../core/files/stamps.ts";
import { derivedId } from "../../core/hash.ts";

/** Compiled content, with the stamp of its source and the hash of the text that it was compiled from. */
export type CacheEntry<Content> = Content & { stamp: string; hash: string };

/** Something that is compiled as a whole: one pitfall file, one lock file, or a folder of playbooks. */
export interface CacheSource<Content> {
  /** The result of `compilerId`. */
  compiler: string;
  /** The source's stamp now. Take it before reading, so that a change in between is noticed next time. */
  stamp: string;
  cached: CacheEntry<Content> | undefined;
  /** Returns the source's text, or undefined to put the work off because the caller has no time. */
  read(): string | undefined;
  /** Finds content that was compiled from the same text, for example in another worktree. */
  findByHash(hash: string): Content | undefined;
  /** Should `import()` its parser. It too may return undefined to put the work off. */
  compile(text: string): Promise<Content | undefined>;
}

export interface RefreshedEntry<Content> {
  entry: CacheEntry<Content>;
  /** Whether the entry differs from the cached one. */
  needsSaving: boolean;
}

/**
 * Brings one entry up to date in the cheapest way: an unchanged stamp avoids reading the source, and a known
 * hash avoids compiling it. Returns undefined if the source put the work off.
 */
export async function refreshEntry<Content>(
  source: CacheSource<Content>,
): Promise<RefreshedEntry<Content> | undefined> {
  const { compiler, stamp, cached } = source;
  if (cached && isSameStamp(stamp, cached.stamp)) return { entry: cached, needsSaving: false };
  const text = source.read();
  if (text === undefined) return undefined;
  const hash = derivedId(32, compiler, text);
  const content = source.findByHash(hash) ?? (await source.compile(text));
  if (!content) return undefined;
  return { entry: { ...content, stamp, hash }, needsSaving: cached?.hash !== hash || cached.stamp !== stamp };
}
