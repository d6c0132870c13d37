// Remembers the files, folders and keys that existed but were empty before `init` filled them. `init --undo`
// removes whatever it leaves empty, except these. If this record is lost, undo merely removes them too.
import { join } from "node:path";
import { textsOf } from "../../../hooks/shared/payload.ts";
import { readJsonFile, writeOrExplain } from "../../core/files/files.ts";
import type { Folders } from "../../core/files/paths.ts";
import type { Path } from "./formats/format.ts";

const FORMAT = 1;

const placeOf = (file: string, path: Path): string => [file, ...path].join("#");

export class FoundEmpty {
  readonly #note: string;
  readonly #places: Set<string>;

  constructor(folders: Folders) {
    this.#note = join(folders.data, "found-empty.json");
    this.#places = new Set(textsOf(readJsonFile<{ places?: unknown } | null>(this.#note)?.places));
  }

  add(file: string, path: Path = []): void {
    this.#places.add(placeOf(file, path));
  }

  has(file: string, path: Path = []): boolean {
    return this.#places.has(placeOf(file, path));
  }

  save(): void {
    if (this.#places.size === 0) return;
    writeOrExplain(this.#note, `${JSON.stringify({ version: FORMAT, places: [...this.#places] })}\n`);
  }
}
