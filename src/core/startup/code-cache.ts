// Keeps V8's bytecode for one build's chunks in the data folder. It only saves time, so errors here are
// ignored.
import { accessSync, constants, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Script } from "node:vm";
import { replaceFile } from "../files/files.ts";
import { DAY, HOUR } from "../time/duration.ts";

/**
 * The caches of other builds are kept this long, since another install or another Node may still be using
 * them.
 */
const OTHERS_KEPT_MS = 30 * DAY;
/** Calls of one kind take different branches. Saving again now and then gathers those that are common. */
const SERVES_MS = HOUR;

export class CodeCache {
  readonly #root: string;
  readonly #folder: string;

  /** V8 checks only the length of the source, so the folder is named by a hash of the build. */
  constructor(dataFolder: string, buildId: string) {
    this.#root = join(dataFolder, "bytecode");
    this.#folder = join(this.#root, `${buildId}-${process.version}-${process.arch}`);
  }

  read(name: string): Buffer | undefined {
    try {
      return readFileSync(this.#fileOf(name));
    } catch {
      return undefined;
    }
  }

  /** Whether the bytecode was lately saved after a call of this kind, and so has the functions that it runs. */
  serves(kindOfCall: string): boolean {
    try {
      return Math.abs(Date.now() - statSync(this.#markOf(kindOfCall)).mtimeMs) < SERVES_MS;
    } catch {
      return false;
    }
  }

  write(scripts: ReadonlyMap<string, Script>, kindOfCall: string): void {
    try {
      if (mkdirSync(this.#folder, { recursive: true, mode: 0o700 })) this.#removeOld();
      accessSync(this.#folder, constants.W_OK);
      for (const [name, script] of scripts) replaceFile(this.#fileOf(name), script.createCachedData());
      replaceFile(this.#markOf(kindOfCall), "");
    } catch {
      // The data folder may be read-only, as it is in a sandbox.
    }
  }

  #fileOf(name: string): string {
    return `${this.#folder}/${name}.v8`;
  }

  #markOf(kindOfCall: string): string {
    return `${this.#folder}/serves-${kindOfCall}`;
  }

  #removeOld(): void {
    for (const name of readdirSync(this.#root)) {
      const folder = join(this.#root, name);
      if (Date.now() - statSync(folder).mtimeMs > OTHERS_KEPT_MS) rmSync(folder, { recursive: true });
    }
  }
}
