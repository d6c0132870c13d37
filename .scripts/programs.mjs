// Builds the two programs. They are CommonJS, which Node starts faster than ESM, and are split at every import(),
// so that a command loads only the libraries that it uses.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "rolldown";

const SHEBANG = "#!/usr/bin/env node";
/**
 * The launchers that waysign 0.1.0 left in users' folders run the hook's program with the shell's `.`, and stay until
 * the next `init`. To a shell this line starts Node. To JavaScript it is a string and a comment.
 */
const WHEN_SOURCED = '":" //; exec "$waysign_node" "$waysign_script" "$@"';

/**
 * Left alone, the bundler would cut the code that most calls need into dozens of small files. So the entry, and each
 * of `groups`, becomes one chunk with all that it imports. Operations with large schemas stay out, since a schema is
 * built as soon as its chunk is loaded.
 */
export const PROGRAMS = [
  {
    name: "waysign",
    dir: "dist/cli",
    entry: "src/surfaces/cli/main.ts",
    banner: SHEBANG,
    // For the stack traces of --debug.
    keepsNames: true,
    groups: {
      operations: [
        "src/surfaces/cli/operation-command.ts",
        "src/work/tasks/operations/task-file-sync.ts",
        "src/work/tasks/render.ts",
        "src/work/tasks/handover.ts",
        "src/work/tasks/unmerged-work.ts",
        "src/work/tasks/operations/refusals.ts",
        "src/core/operations/fields.ts",
        "src/core/workspace/switch.ts",
        "src/surfaces/limits.ts",
        "src/work/reservations/paths.ts",
        "src/work/radar/announce.ts",
        "src/work/status/operations.ts",
        "src/work/status/render.ts",
        "coord/tasks/claims.ts",
        "coord/tasks/status-changes.ts",
      ],
    },
  },
  {
    name: "waysign-hook",
    dir: "dist/hook",
    entry: "src/surfaces/hook/hook.ts",
    banner: `${SHEBANG}\n${WHEN_SOURCED}`,
    keepsNames: false,
    groups: { failures: ["src/recall/command-end/command-result.ts"] },
  },
];

export const FOR_NODE = { platform: "node", transform: { target: "node20.19" } };
const COMMON_JS = { format: "cjs", esModule: false, generatedCode: { symbols: false }, comments: false };

// `dependencies` holds only what cannot be bundled: PGlite finds its WebAssembly beside its own files, and pg
// probes for optional packages. better-sqlite3 12 is handed its addon by coord/sqlite/library.ts, so it never
// needs the package `bindings`. As an optional dependency it may be missing here, and is then not bundled.
const { dependencies, optionalDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const MISSING = Object.keys(optionalDependencies).filter((name) => !existsSync(join("node_modules", name)));
const EXTERNAL = [...Object.keys(dependencies), ...MISSING, "bindings"];

/** width.ts cannot wait for an import(), so it `require`s its large libraries. This splits there too. */
const splitAtRequire = {
  name: "split-at-require",
  resolveId(id, importer, { kind }) {
    if (kind !== "require-call" || importer !== resolve("src/core/terminal/width.ts")) return undefined;
    this.emitFile({ type: "chunk", id, importer, fileName: `${id}.cjs` });
    return { id: `./${id}.cjs`, external: true };
  },
};

/** Returns the chunks. */
export async function buildProgram(program) {
  const chunks = await buildChunks(program);
  await buildLoader(program);
  return chunks;
}

const groupOf = ([name, modules]) => ({
  name,
  test: (id) => modules.some((module) => id === resolve(module)),
});

async function buildChunks({ dir, entry, keepsNames, groups }) {
  const { output } = await build({
    ...FOR_NODE,
    input: entry,
    plugins: [splitAtRequire],
    external: EXTERNAL.map((name) => new RegExp(`^${name}(/|$)`)),
    // jsonc-parser's main entry is UMD, whose imports a bundler cannot see.
    resolve: { alias: { "jsonc-parser": resolve("node_modules/jsonc-parser/lib/esm/main.js") } },
    preserveEntrySignatures: "allow-extension",
    // V8 would otherwise compile the libraries that are bundled but seldom required.
    optimization: { pifeForModuleWrappers: false },
    // unpdf asks `import.meta.resolve` for fonts that waysign does not use, and expects that to fail.
    checks: { ineffectiveDynamicImport: false, emptyImportMeta: false },
    output: {
      ...COMMON_JS,
      dir,
      entryFileNames: "[name].cjs",
      chunkFileNames: "[name]-[hash].cjs",
      codeSplitting: { groups: Object.entries({ entry: [entry], ...groups }).map(groupOf) },
      // Each chunk is one function, which src/core/startup/loader.ts runs with its own `require`.
      postBanner: "(function (module, exports, require, __filename, __dirname) {",
      postFooter: "})",
      exports: "named",
      dynamicImportInCjs: false,
      externalLiveBindings: false,
      strict: true,
      // One character beyond ASCII makes a chunk slower to read, and twice as large in memory.
      charset: "ascii",
      minify: { mangle: { toplevel: !keepsNames } },
      minifyInternalExports: !keepsNames,
    },
  });
  return output;
}

/** Builds the file that is run, from bin/. It loads the chunks, and caches their bytecode under a hash of them. */
async function buildLoader({ name, dir, banner }) {
  const hash = createHash("sha256");
  for (const chunk of readdirSync(dir).sort()) hash.update(readFileSync(join(dir, chunk)));
  const define = { BUILD_ID: JSON.stringify(hash.digest("hex").slice(0, 16)) };
  const { output } = await build({
    ...FOR_NODE,
    input: `bin/${name}.ts`,
    transform: { ...FOR_NODE.transform, define },
    output: { ...COMMON_JS, minify: true, postBanner: banner },
    write: false,
  });
  // `getBuiltinModule` is faster here, since the first `require` has Node compile much of its own module loader.
  const text = output[0].code.replaceAll(/require\((?=["`]node:)/g, "process.getBuiltinModule(");
  writeFileSync(join(dir, `${name}.cjs`), text, { mode: 0o755 });
}
