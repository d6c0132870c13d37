// Caches the result of parsing a settings file, since loading the YAML parser takes longer than the rest of a
// hook.
import { join } from "node:path";
import { readJsonFile, replaceFile } from "../files/files.ts";
import { stampAt } from "../files/stamps.ts";
import { derivedId } from "../hash.ts";
import { thisBuild } from "../package.ts";
import type { WrittenSetting } from "./parse.ts";
import type { SettingsFileKind } from "./settings.ts";

/** A value may be a password, so the cache has only its offsets in the file. */
type CachedSetting = Omit<WrittenSetting, "text"> & { start: number; end: number };
type Cache = [id: string, settings: CachedSetting[]][];

/** Each worktree has its own copy of the project's file. */
const FILES_KEPT = 80;

export class ParseCache {
  readonly #cacheFile: string;
  readonly #id: string;
  readonly #source: string;

  /** `source` is what has just been read from `path`. */
  constructor(dataFolder: string, kind: SettingsFileKind, path: string, source: string) {
    this.#cacheFile = join(dataFolder, "parsed-settings.json");
    const parser = [...Object.values(thisBuild()), kind, source.length].join();
    // The stamp spares a hook the loading of node:crypto. A file that has only just changed has none.
    this.#id = stampAt(path, parser) || derivedId(24, parser, source);
    this.#source = source;
  }

  read(): WrittenSetting[] | undefined {
    const [, settings] = this.#readCache().find(([id]) => id === this.#id) ?? [];
    return settings?.map(({ start, end, ...setting }) => ({
      ...setting,
      text: this.#source.slice(start, end),
    }));
  }

  /** Saves the settings in the cache, and returns them. */
  save(settings: WrittenSetting[]): WrittenSetting[] {
    const placed = settings.map(({ text, ...setting }) => {
      const start = this.#source.indexOf(text);
      return { ...setting, start, end: start + text.length };
    });
    // A value with an escape, or on several lines, cannot be cut out of the file by offsets. Such a file is
    // not cached.
    if (placed.some(({ start }) => start < 0)) return settings;
    try {
      const cache: Cache = [[this.#id, placed], ...this.#readCache()];
      replaceFile(this.#cacheFile, JSON.stringify(cache.slice(0, FILES_KEPT)));
    } catch {
      // The data folder may be missing or, in a sandbox, read-only. The cache only saves time, so that is no
      // error.
    }
    return settings;
  }

  #readCache(): Cache {
    const cache = readJsonFile<Cache>(this.#cacheFile);
    return Array.isArray(cache) ? cache : [];
  }
}
