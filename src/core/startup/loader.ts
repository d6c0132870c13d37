// The build splits each program into chunks. This loads them in place of `require`, with the bytecode that V8
// made of them on an earlier run. Compiling them anew takes longer than all that a hook then does.

import { readFileSync } from "node:fs";
import { sep } from "node:path";
import { Script } from "node:vm";
import type { CodeCache } from "./code-cache.ts";
import { isTuned, underUsualFlags, withChecksums } from "./v8-flags.ts";

interface Module {
  exports: unknown;
}

type Wrapped = (module: Module, exports: unknown, require: unknown, file: string, folder: string) => void;

/** Built-in modules that many files import, but that are slow to load and that most calls never use. */
const LOADED_ON_USE = ["crypto", "child_process", "module", "os", "timers/promises", "tty"].map(
  (name) => `node:${name}`,
);

export class ChunkLoader {
  readonly #folder: string;
  readonly #cache: CodeCache | undefined;
  readonly #modules = new Map<string, Module>();
  readonly #scripts = new Map<string, Script>();
  readonly #require: NodeJS.Require;
  #hasCompiled = false;

  constructor(folder: string, require: NodeJS.Require, cache: CodeCache | undefined) {
    this.#require = require;
    this.#folder = folder;
    this.#cache = cache;
  }

  readonly load = (name: string): unknown => {
    const known = this.#modules.get(name);
    if (known) return known.exports;
    if (name.startsWith("./")) return this.#run(name).exports;
    const exports = LOADED_ON_USE.includes(name) ? loadedOnUse(name) : (builtin(name) ?? this.#require(name));
    this.#modules.set(name, { exports });
    return exports;
  };

  /**
   * Saves the bytecode. Call it after the work, since V8 compiles only the functions that have run. So the
   * cache is written again for each kind of call. That is told by its name, such as `claim`, and by how far it went:
   * the hook after a command that failed loads more chunks than after one that passed.
   */
  keepBytecode(callName: string): void {
    const cache = this.#cache;
    const kindOfCall = `${callName}-${this.#scripts.size}`;
    if (!cache || isTuned() || (!this.#hasCompiled && cache.serves(kindOfCall))) return;
    withChecksums(() => cache.write(this.#scripts, kindOfCall));
  }

  #run(name: string): Module {
    const filename = this.#folder + sep + name.slice("./".length);
    // The build writes each chunk as one function expression.
    const source = readFileSync(filename).toString();
    const cachedData = this.#cache?.read(name);
    const script = withChecksums(() => new Script(source, { filename, cachedData }));
    this.#scripts.set(name, script);
    if (!cachedData || script.cachedDataRejected) this.#hasCompiled = true;

    // A chunk has hundreds of exports, which V8 adds faster to an object without a prototype.
    const module = { exports: Object.create(null) };
    this.#modules.set(name, module);
    (script.runInThisContext() as Wrapped)(module, module.exports, this.load, filename, this.#folder);
    return module;
  }
}

const builtin = (name: string): object | undefined => underUsualFlags(() => process.getBuiltinModule(name));

/** Stands in for a built-in module, and loads it when one of its exports is first read. */
function loadedOnUse(name: string): object {
  let loaded: object | undefined;
  const real = (): object => {
    loaded ??= builtin(name) ?? {};
    return loaded;
  };
  return new Proxy(
    {},
    {
      get: (_, key) => Reflect.get(real(), key),
      has: (_, key) => Reflect.has(real(), key),
      ownKeys: () => Reflect.ownKeys(real()),
      getOwnPropertyDescriptor(_, key) {
        const descriptor = Reflect.getOwnPropertyDescriptor(real(), key);
        // A proxy may not report a property as non-configurable that its empty target lacks.
        return descriptor && { ...descriptor, configurable: true };
      },
    },
  );
}
