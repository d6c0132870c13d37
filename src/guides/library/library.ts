// One user's library: its folder of documents, its model providers, and the state that this machine keeps
// about it under `library-index/` in the data folder.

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
import type { LibraryView, Visibility } from "../../knowledge/library/types.ts";
import { compilerId } from "../compiled-files/stamps.ts";
import { DOCUMENT_FOLDERS, LIBRARY_FORMAT, libraryFolder } from "./folder.ts";
import { tryParseJson } from "./parse-json.ts";
import { type Providers, providersOf } from "./providers/provider.ts";

/**
 * The ids under which a knowledge base indexes a library. `team` comes from library.json, so all clones of
 * the folder share it. `private` is this user's own: an older waysign sent private documents under it, and it
 * is kept so that they can be removed.
 */
export type LibraryIds = Record<Visibility, string>;

/**
 * The folder in which this machine keeps one library's catalogue cache, private index, send state and locks,
 * with that library's ids.
 */
export interface LibraryState {
  folder: string;
  ids: LibraryIds;
}

const ID_FILE = "library.json";
const ID = /^[a-z\d]{20,64}$/;

export class Library {
  readonly workspace: Workspace;
  readonly folder: string;
  readonly providers: Providers;
  /** Redacts new text before it is written to a document. */
  readonly redact: Redact;
  /**
   * Redacts existing documents for the index. It omits the project's own patterns: one library serves all
   * projects, and each of them would otherwise index it again.
   */
  readonly redactStored: Redact;
  /**
   * Changes whenever the same file would be indexed differently. It is part of each file's stamp in the
   * catalogue.
   */
  readonly indexerVersion: string;
  readonly #statesFolder: string;

  constructor(workspace: Workspace) {
    this.workspace = workspace;
    this.folder = libraryFolder(workspace);
    this.providers = providersOf(workspace);
    this.redact = workspace.redact;
    const patterns = userPatterns(workspace.config);
    this.redactStored = workspace.redactorWith(patterns);
    this.indexerVersion = `${compilerId(workspace, patterns)}.${STEMS_VERSION}`;
    this.#statesFolder = join(workspace.folders.data, "library-index");
  }

  get hasDocuments(): boolean {
    return Object.values(DOCUMENT_FOLDERS).some((name) => existsSync(join(this.folder, name)));
  }

  get namespace(): string {
    return this.workspace.config.settings["library.namespace"];
  }

  /**
   * The namespaces and libraries that a search covers. If none are `named`, the namespaces are the project's
   * own and the default one. A remote caller does not own the service's library.
   */
  view(named: readonly string[] | undefined, isRemote: boolean): LibraryView {
    const id = libraryIdAt(this.folder);
    const own = isRemote || !id ? [] : [id];
    const namespaces = [...new Set(named?.length ? named : [this.namespace, DEFAULT_NAMESPACE])];
    return { namespaces, areNamed: Boolean(named?.length), own };
  }

  /** Returns this library's state folder and ids, and creates them (and library.json) on first use. */
  state(): LibraryState {
    const idFile = join(this.folder, ID_FILE);
    if (!existsSync(idFile)) createOnce(idFile, { format: LIBRARY_FORMAT, id: randomId() });
    const id = libraryIdAt(this.folder);
    if (!id) throw badIdFile(idFile);
    if (!this.#stateOf(id))
      createOnce(this.#idsFile(id), { format: LIBRARY_FORMAT, private: randomId() + randomId() });
    const state = this.#stateOf(id);
    if (!state) throw badIdFile(this.#idsFile(id));
    return state;
  }

  /** Like `state`, but creates nothing, and returns undefined if the library has no state yet. */
  existingState(): LibraryState | undefined {
    const id = this.hasDocuments && libraryIdAt(this.folder);
    return id ? this.#stateOf(id) : undefined;
  }

  /** The state of every library that this user has had on this machine, deleted ones included. */
  allStates(): LibraryState[] {
    return (existsSync(this.#statesFolder) ? readdirSync(this.#statesFolder) : []).flatMap(
      (id) => this.#stateOf(id) ?? [],
    );
  }

  #idsFile(id: string): string {
    return join(this.#statesFolder, id, "ids.json");
  }

  #stateOf(id: string): LibraryState | undefined {
    const own = readJsonFile<{ private: string }>(this.#idsFile(id))?.private;
    return own ? { folder: dirname(this.#idsFile(id)), ids: { team: id, private: own } } : undefined;
  }
}

function userPatterns({ sources, files }: Config): string[] {
  return sources
    .filter(({ key, source }) => key === "redact.patterns" && source.startsWith(files.user))
    .map(({ text }) => text);
}

export function libraryIdAt(folder: string): string | undefined {
  const { id } = (tryParseJson(readTextFile(join(folder, ID_FILE)).text ?? "") ?? {}) as { id?: unknown };
  return typeof id === "string" && ID.test(id) ? id : undefined;
}

/**
 * Creates a JSON file unless it exists. It is written under a temporary name and then hard-linked, so that of
 * several racing processes exactly one wins, and none reads a half-written file.
 */
function createOnce(file: string, content: object): void {
  const temporary = `${file}.${process.pid}.tmp`;
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(temporary, `${JSON.stringify(content)}\n`, { mode: 0o600 });
    linkSync(temporary, file);
  } catch (cause) {
    if (!existsSync(temporary)) throw cannotWrite(file, cause);
    // Some file systems have no hard links. There the file is written directly.
    if (errorCode(cause) !== "EEXIST") writeFileSync(file, `${JSON.stringify(content)}\n`);
  }
  rmSync(temporary);
}

function badIdFile(file: string): WaysignError {
  return new WaysignError("bad_config", {
    message: `${file} does not hold a library's id.`,
    next: "Your user can restore it, or move it aside and run `waysign library reindex`.",
  });
}

/**
 * Runs `work` while holding the library's lock of that name. Returns undefined, without running it, if
 * another process holds the lock for all of `waitMs`.
 */
export async function withLibraryLock<T>(
  state: LibraryState,
  name: string,
  { waitMs, signal }: { waitMs: number; signal?: AbortSignal },
  work: () => Promise<T>,
): Promise<T | undefined> {
  for (const endMs = performance.now() + waitMs; ; await sleep(POLL_MS, undefined, { signal })) {
    const lock = takeLock(join(state.folder, `${name}.lock`), 0);
    if (lock) return work().finally(() => lock.close());
    if (performance.now() >= endMs) return undefined;
  }
}
