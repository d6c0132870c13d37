// The entry point for reading sources. It takes the files, folders and web addresses that `library add` is
// given.
import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { userPath } from "../../../core/files/paths.ts";
import { readFile } from "./file.ts";
import { readFolder } from "./folder.ts";
import { NAME_A_SOURCE } from "./formats/format.ts";
import type { ReadOptions } from "./options.ts";
import type { Reading } from "./source.ts";
import { Unreadable, unreadable } from "./unreadable.ts";

const ADDRESS = /^([a-z][a-z\d+.-]+:\/\/|git@[\w.-]+:)/i;
const LOGIN = /(?<=^[a-z]+:\/\/)[^/]*@/i;

/**
 * A source that is reached twice is yielded once. An unreadable one is yielded as a value, and the rest are
 * still read.
 */
export async function* readSources(given: readonly string[], options: ReadOptions): AsyncGenerator<Reading> {
  const seen = new Set<string>();
  for (const one of given) {
    for await (const reading of readGiven(one, options)) {
      const { address } = reading.kind === "read" ? reading.source : reading;
      if (!seen.has(address)) yield reading;
      seen.add(address);
    }
  }
}

async function* readGiven(given: string, options: ReadOptions): AsyncGenerator<Reading> {
  let address = given.replace(LOGIN, "");
  try {
    const path = pathOf(given, options);
    address = path ?? address;
    const readings = path
      ? readPath(path, options)
      : (await import("./remote/address.ts")).readAddress(given, options);
    let isEmpty = true;
    for await (const reading of readings) {
      isEmpty = false;
      yield reading;
    }
    if (isEmpty) throw new Unreadable("it holds nothing that the library takes", NAME_A_SOURCE);
  } catch (error) {
    yield unreadable(address, error);
  }
}

/** The local path that an argument names, or undefined if it is a remote address. */
function pathOf(given: string, { env, cwd }: ReadOptions): string | undefined {
  // An empty argument, as from an unset shell variable, would otherwise resolve to the whole current folder.
  if (!given.trim()) throw new Unreadable("it is empty", "Name a file, a folder or an address.");
  if (/^file:\/\//i.test(given)) return userPath(fileURLToPath(given), env, cwd);
  return ADDRESS.test(given) ? undefined : userPath(given, env, cwd);
}

async function* readPath(path: string, options: ReadOptions): AsyncGenerator<Reading> {
  if (options.skipsFolder(path)) throw new Unreadable("it is part of the library", "Edit it where it is.");
  if (statSync(path).isDirectory()) return yield* readFolder(path, options);
  for (const source of await readFile(path, options)) yield { kind: "read", source };
}
