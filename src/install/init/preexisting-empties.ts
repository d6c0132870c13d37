// Remembers the files, folders and keys that existed but were empty before `init` filled them. `init --undo`
// removes whatever it leaves empty, except these. If this record is lost, undo merely removes them too.
import { join } from "node:path";
import { textsOf } from "../../../hooks/shared/payload.ts";
import { readJsonFile, writeOrExplain } from "../../core/files/files.ts";
import type { Folders } from "../../core/files/paths.ts";
import type { SettingsPath } from "./formats/format.ts";

const FORMAT = 1;

const keyOf = (file: string, path: SettingsPath): string => [file, ...path].join("#");

export class PreexistingEmpties {
  readonly #stateFile: string;
  readonly #keys: Set<string>;

  constructor(folders: Folders) {
    this.#stateFile = join(folders.data, "found-empty.json");
    this.#keys = new Set(textsOf(readJsonFile<{ places?: unknown } | null>(this.#stateFile)?.places));
  }

  add(file: string, path: SettingsPath = []): void {
    this.#keys.add(keyOf(file, path));
  }

  has(file: string, path: SettingsPath = []): boolean {
    return this.#keys.has(keyOf(file, path));
  }

  save(): void {
    if (this.#keys.size === 0) return;
    writeOrExplain(this.#stateFile, `${JSON.stringify({ version: FORMAT, places: [...this.#keys] })}\n`);
  }
}
