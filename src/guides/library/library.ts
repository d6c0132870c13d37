// One user's library: its folder, and what this machine remembers of it.

import { existsSync, linkSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { randomId } from "../../../coord/ids.ts";
import { WaysignError } from "../../core/errors.ts";
import { cannotWrite, errorCode, readJsonFile } from "../../core/files/files.ts";
import type { Redact } from "../../core/redaction/redact.ts";
import { STEMS_VERSION } from "../../core/search/stems.ts";
import type { Config } from "../../core/settings/load.ts";
import { DEFAULT_NAMESPACE } from "../../core/settings/settings.ts";
import { readTextFile } from "../../core/workspace/user-files.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { POLL_MS } from "../../knowledge/daemon/control.ts";
import { takeLock } from "../../knowledge/daemon/lock.ts";
import type { View, Visibility } from "../../knowledge/library/library-index.ts";
import { compilerId } from "../compiled-files/stamps.ts";
import { LIBRARY_FORMAT, libraryFolder, PAGE_FOLDERS } from "./folder.ts";
import { parsedJson } from "./providers/call.ts";
import { type Providers, providersOf } from "./providers/provider.ts";

/** Clones of a folder share the first. Under the second, an older waysign sent this user's private pages. */
export type LibraryIds = Record<Visibility, string>;

/** What this machine keeps of one library, under the data folder. */
export interface Memo {
  folder: string;
  ids: LibraryIds;
}

const MARKER = "library.json";
const ID = /^[a-z\d]{20,64}$/;

export class Library {
  readonly workspace: Workspace;
  readonly folder: string;
  readonly providers: Providers;
  /** For what comes in. */
  readonly redact: Redact;
  /** For what is there. It is without the project's patterns, or each project would index the library anew. */
  readonly redactStored: Redact;
  /** Changes with whatever would index the same file differently. */
  readonly compiler: string;
  readonly #memos: string;

  constructor(workspace: Workspace) {
    this.workspace = workspace;
    this.folder = libraryFolder(workspace);
    this.providers = providersOf(workspace);
    this.redact = workspace.redact;
    const patterns = userPatterns(workspace.config);
    this.redactStored = workspace.redactorWith(patterns);
    this.compiler = `${compilerId(workspace, patterns)}.${STEMS_VERSION}`;
    this.#memos = join(workspace.folders.data, "library-index");
  }

  get hasPages(): boolean {
    return Object.values(PAGE_FOLDERS).some((name) => existsSync(join(this.folder, name)));
  }

  get namespace(): string {
    return this.workspace.config.settings["library.namespace"];
  }

  /** Without names, the project's own namespace and the default one. */
  view(named: readonly string[] | undefined, isRemote: boolean): View {
    const id = idAt(this.folder);
    const own = isRemote || !id ? [] : [id];
    const namespaces = [...new Set(named?.length ? named : [this.namespace, DEFAULT_NAMESPACE])];
    return { namespaces, areNamed: Boolean(named?.length), own };
  }

  /** Gives the folder its id, if it has none yet. */
  memo(): Memo {
    const marker = join(this.folder, MARKER);
    if (!existsSync(marker)) createOnce(marker, { format: LIBRARY_FORMAT, id: randomId() });
    const id = idAt(this.folder);
    if (!id) throw badMarker(marker);
    if (!this.#memoAt(id))
      createOnce(this.#idsFile(id), { format: LIBRARY_FORMAT, private: randomId() + randomId() });
    const memo = this.#memoAt(id);
    if (!memo) throw badMarker(this.#idsFile(id));
    return memo;
  }

  /** As `memo`, but it writes nothing. */
  existingMemo(): Memo | undefined {
    const id = this.hasPages && idAt(this.folder);
    return id ? this.#memoAt(id) : undefined;
  }

  /** Of every library that this user has had. */
  memos(): Memo[] {
    return (existsSync(this.#memos) ? readdirSync(this.#memos) : []).flatMap((id) => this.#memoAt(id) ?? []);
  }

  #idsFile(id: string): string {
    return join(this.#memos, id, "ids.json");
  }

  #memoAt(id: string): Memo | undefined {
    const own = readJsonFile<{ private: string }>(this.#idsFile(id))?.private;
    return own ? { folder: dirname(this.#idsFile(id)), ids: { team: id, private: own } } : undefined;
  }
}

function userPatterns({ sources, files }: Config): string[] {
  return sources
    .filter(({ key, source }) => key === "redact.patterns" && source.startsWith(files.user))
    .map(({ text }) => text);
}

export function idAt(folder: string): string | undefined {
  const { id } = (parsedJson(readTextFile(join(folder, MARKER)).text ?? "") ?? {}) as { id?: unknown };
  return typeof id === "string" && ID.test(id) ? id : undefined;
}

/** Of several processes one wins, and none sees a part of the file. */
function createOnce(file: string, content: object): void {
  const draft = `${file}.${process.pid}.tmp`;
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(draft, `${JSON.stringify(content)}\n`, { mode: 0o600 });
    linkSync(draft, file);
  } catch (cause) {
    if (!existsSync(draft)) throw cannotWrite(file, cause);
    // Some file systems have no links.
    if (errorCode(cause) !== "EEXIST") writeFileSync(file, `${JSON.stringify(content)}\n`);
  }
  rmSync(draft);
}

function badMarker(file: string): WaysignError {
  return new WaysignError("bad_config", {
    message: `${file} does not hold a library's id.`,
    next: "Your user can restore it, or move it aside and run `waysign library reindex`.",
  });
}

/** Undefined if another process has kept the lock for all of `waitMs`. */
export async function withLock<T>(
  memo: Memo,
  name: string,
  { waitMs, signal }: { waitMs: number; signal?: AbortSignal },
  work: () => Promise<T>,
): Promise<T | undefined> {
  for (const endMs = performance.now() + waitMs; ; await sleep(POLL_MS, undefined, { signal })) {
    const lock = takeLock(join(memo.folder, `${name}.lock`), 0);
    if (lock) return work().finally(() => lock.close());
    if (performance.now() >= endMs) return undefined;
  }
}
