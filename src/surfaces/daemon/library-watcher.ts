// Watches the library's folder and keeps its index up to date, so that a search need not check every file.
import { existsSync } from "node:fs";
import { relative, sep } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type FSWatcher, watch } from "chokidar";
import type { Log } from "../../core/log.ts";
import { explainFault } from "../../core/workspace/faults.ts";
import { Workspace } from "../../core/workspace/workspace.ts";
import { DOCUMENT_FOLDERS, libraryFolder } from "../../guides/library/folder.ts";
import type { IndexConnection } from "../../guides/library/indexing/send.ts";
import { LIBRARY } from "../../guides/library/limits.ts";

export interface LibraryWatcherOptions {
  connect(): Promise<IndexConnection>;
  /** Called with the folder once its index is up to date, and with null while it is not. */
  announce(folder: string | null): void;
  log: Log;
}

export class LibraryWatcher {
  readonly #workspace: Workspace;
  readonly #folder: string;
  readonly #options: LibraryWatcherOptions;
  readonly #stopping = new AbortController();
  #watcher: FSWatcher | undefined;
  #indexing: Promise<void> | undefined;
  #embedding: Promise<void> = Promise.resolve();
  #embeddingJobs = 0;
  #hasChanged = false;
  #missesEdits = false;

  constructor(workspace: Workspace, options: LibraryWatcherOptions) {
    this.#workspace = workspace;
    this.#folder = libraryFolder(workspace);
    this.#options = options;
  }

  get isBusy(): boolean {
    return this.#indexing !== undefined || this.#embeddingJobs > 0;
  }

  /**
   * Starts or stops watching. The daemon calls this regularly, because the folder may be created or replaced
   * at any time.
   */
  checkFolder(): void {
    const isThere = existsSync(this.#folder);
    if (isThere === (this.#watcher !== undefined)) return;
    void this.#watcher?.close();
    this.#watcher = isThere ? this.#watch() : undefined;
    if (!isThere) this.#changed();
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.all([this.#watcher?.close(), this.#indexing]);
  }

  /**
   * Only folders are watched, because a watch on each file would exhaust the system's limit. A folder's raw
   * events report changes to its files too.
   */
  #watch(): FSWatcher {
    const watched: readonly string[] = ["", ...Object.values(DOCUMENT_FOLDERS)];
    const isOurs = (path: string): boolean =>
      watched.includes(relative(this.#folder, path).split(sep)[0] ?? "");
    const changed = (): void => this.#changed();
    return watch(this.#folder, {
      ignoreInitial: true,
      followSymlinks: false,
      depth: LIBRARY.folderDepth,
      ignored: (path, stats) => stats?.isFile() === true || !isOurs(path),
    })
      .on("ready", changed)
      .on("raw", changed)
      .on("addDir", changed)
      .on("error", (error) => {
        this.#missesEdits = true;
        this.#logError(error);
        changed();
      });
  }

  #changed(): void {
    if (this.#stopping.signal.aborted) return;
    this.#hasChanged = true;
    this.#indexing ??= this.#catchUp()
      .catch((error: unknown) => this.#logError(error))
      .finally(() => {
        this.#indexing = undefined;
      });
  }

  async #catchUp(): Promise<void> {
    const { signal } = this.#stopping;
    this.#options.announce(null);
    while (this.#hasChanged) {
      await sleep(LIBRARY.debounceMs, undefined, { signal });
      this.#hasChanged = false;
      await this.#index();
    }
    if (!this.#missesEdits && !signal.aborted) this.#options.announce(this.#folder);
  }

  async #index(): Promise<void> {
    const { signal } = this.#stopping;
    const [
      { Library },
      { refreshIndexes: refresh },
      { withdrawPrivateElsewhere: takeBackElsewhere },
      { embedLibrary },
    ] = await Promise.all([
      import("../../guides/library/library.ts"),
      import("../../guides/library/indexing/refresh.ts"),
      import("../../guides/library/indexing/other-knowledge-bases.ts"),
      import("../../guides/library/indexing/embeddings.ts"),
    ]);
    // The workspace is opened again, because the settings may have changed since the daemon started.
    const library = new Library(await Workspace.open(this.#workspace.caller));
    const connection = await this.#options.connect();
    const catalogue = await refresh(library, connection, { signal });
    for (const warning of await takeBackElsewhere(library, connection.address, catalogue))
      this.#options.log(`library: ${warning}`);

    // Embedding runs in its own queue, so that a slow provider does not delay the indexing of edits.
    const provider = library.providers.embeddings;
    if (!provider || this.#embeddingJobs > 1) return;
    this.#embeddingJobs++;
    this.#embedding = this.#embedding
      .then(() => embedLibrary(library, provider, connection, { signal }))
      .catch((error: unknown) => this.#logError(error))
      .then(() => void this.#embeddingJobs--);
  }

  #logError(error: unknown): void {
    if (!this.#stopping.signal.aborted) this.#options.log(`library: ${explainFault(error).message}`);
  }
}
