// Runs the built chunks with the bytecode that V8 made of them before. Finding and compiling them
// through `require` takes longer than all that a hook then does.

import { readFileSync } from "node:fs";
import { sep } from "node:path";
import type * as vm from "node:vm";
import type { CodeCache } from "./code-cache.ts";
import { isTuned, underUsualFlags, withChecksums } from "./v8-flags.ts";

interface Module {
  exports: unknown;
}

type Wrapped = (module: Module, exports: unknown, require: unknown, file: string, folder: string) => void;

/** Imported all over, slow to load, and not used by most calls. */
const LOADED_ON_USE = ["crypto", "child_process", "module", "os", "timers/promises", "tty"].map(
  (name) => `node:${name}`,
);

export class ChunkLoader {
  readonly #folder: string;
  readonly #cache: CodeCache | undefined;
  readonly #modules = new Map<string, Module>();
  readonly #scripts = new Map<string, vm.Script>();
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

  /** After the work, since only the functions that have run are compiled. So each kind of call adds its own, once. */
  keepBytecode(kindOfCall: string): void {
    const cache = this.#cache;
    if (!cache || isTuned() || (!this.#hasCompiled && cache.serves(kindOfCall))) return;
    withChecksums(() => cache.write(this.#scripts, kindOfCall));
  }

  #run(name: string): Module {
    const filename = this.#folder + sep + name.slice("./".length);
    // The build writes each chunk as one function expression.
    const source = readFileSync(filename, "utf8");
    const cachedData = this.#cache?.read(name);
    // Not imported, which would load it before the hook has put its flags back, and so without bytecode.
    const { Script } = this.load("node:vm") as typeof vm;
    const script = withChecksums(() => new Script(source, { filename, cachedData }));
    this.#scripts.set(name, script);
    if (!cachedData || script.cachedDataRejected) this.#hasCompiled = true;

    const module = { exports: {} };
    this.#modules.set(name, module);
    (script.runInThisContext() as Wrapped)(module, module.exports, this.load, filename, this.#folder);
    return module;
  }
}

const builtin = (name: string): object | undefined => underUsualFlags(() => process.getBuiltinModule(name));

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
        // A proxy may not call a property fixed that its target lacks.
        return descriptor && { ...descriptor, configurable: true };
      },
    },
  );
}
