// The entry point for reading sources. It takes the files, folders and web addresses that `library add` is
// given.
import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { userPath } from "../../../core/files/paths.ts";
import { readSourceFile } from "./file.ts";
import { readFolder } from "./folder.ts";
import { NAME_A_SOURCE } from "./formats/format.ts";
import type { ReadSourceOptions } from "./options.ts";
import type { SourceOutcome } from "./source.ts";
import { UnreadableSource, unreadableOutcome } from "./unreadable.ts";

const ADDRESS = /^([a-z][a-z\d+.-]+:\/\/|git@[\w.-]+:)/i;
const LOGIN = /(?<=^[a-z]+:\/\/)[^/]*@/i;

/**
 * A source that is reached twice is yielded once. An unreadable one is yielded as a value, and the rest are
 * still read.
 */
export async function* readSources(
  given: readonly string[],
  options: ReadSourceOptions,
): AsyncGenerator<SourceOutcome> {
  const seen = new Set<string>();
  for (const one of given) {
    for await (const outcome of readGiven(one, options)) {
      const { address } = outcome.kind === "read" ? outcome.source : outcome;
      if (!seen.has(address)) yield outcome;
      seen.add(address);
    }
  }
}

async function* readGiven(given: string, options: ReadSourceOptions): AsyncGenerator<SourceOutcome> {
  let address = given.replace(LOGIN, "");
  try {
    const path = pathOf(given, options);
    address = path ?? address;
    const outcomes = path
      ? readPath(path, options)
      : (await import("./remote/address.ts")).readAddress(given, options);
    let isEmpty = true;
    for await (const outcome of outcomes) {
      isEmpty = false;
      yield outcome;
    }
    if (isEmpty) throw new UnreadableSource("it holds nothing that the library takes", NAME_A_SOURCE);
  } catch (error) {
    yield unreadableOutcome(address, error);
  }
}

/** The local path that an argument names, or undefined if it is a remote address. */
function pathOf(given: string, { env, cwd }: ReadSourceOptions): string | undefined {
  // An empty argument, as from an unset shell variable, would otherwise resolve to the whole current folder.
  if (!given.trim()) throw new UnreadableSource("it is empty", "Name a file, a folder or an address.");
  if (/^file:\/\//i.test(given)) return userPath(fileURLToPath(given), env, cwd);
  return ADDRESS.test(given) ? undefined : userPath(given, env, cwd);
}

async function* readPath(path: string, options: ReadSourceOptions): AsyncGenerator<SourceOutcome> {
  if (options.skipsFolder(path))
    throw new UnreadableSource("it is part of the library", "Edit it where it is.");
  if (statSync(path).isDirectory()) return yield* readFolder(path, options);
  for (const source of await readSourceFile(path, options)) yield { kind: "read", source };
}
