// Remembers what a settings file says, since loading the YAML parser costs more than the rest of a hook.
import { join } from "node:path";
import { readJsonFile, replaceFile } from "../files/files.ts";
import { derivedId } from "../hash.ts";
import { thisBuild } from "../package.ts";
import type { WrittenSetting } from "./parse.ts";
import type { SettingsFileKind } from "./settings.ts";

/** A value may be a password, so only its place in the file is kept. */
type Placed = Omit<WrittenSetting, "text"> & { start: number; end: number };
type Note = [id: string, settings: Placed[]][];

const FILES_KEPT = 32;

export class ParsedFile {
  readonly #note: string;
  readonly #id: string;
  readonly #source: string;

  constructor(dataFolder: string, kind: SettingsFileKind, source: string) {
    this.#note = join(dataFolder, "parsed-settings.json");
    this.#id = derivedId(24, JSON.stringify(thisBuild()), kind, source);
    this.#source = source;
  }

  recall(): WrittenSetting[] | undefined {
    const [, settings] = this.#known().find(([id]) => id === this.#id) ?? [];
    return settings?.map(({ start, end, ...setting }) => ({
      ...setting,
      text: this.#source.slice(start, end),
    }));
  }

  /** Returns what it is given. */
  keep(settings: WrittenSetting[]): WrittenSetting[] {
    const placed = settings.map(({ text, ...setting }) => {
      const start = this.#source.indexOf(text);
      return { ...setting, start, end: start + text.length };
    });
    // A value with an escape, or on several lines, stands nowhere as it is meant.
    if (placed.some(({ start }) => start < 0)) return settings;
    try {
      const note: Note = [[this.#id, placed], ...this.#known()];
      replaceFile(this.#note, JSON.stringify(note.slice(0, FILES_KEPT)));
    } catch {
      // As in a sandbox, or before there is a data folder. It only saves time.
    }
    return settings;
  }

  #known(): Note {
    const note = readJsonFile<Note>(this.#note);
    return Array.isArray(note) ? note : [];
  }
}
