// Builds dist/. The two programs are CommonJS, which Node starts faster than ESM, and are split at every
// import(), so that a command loads only the libraries that it uses. esbuild splits only ESM, so each
// chunk is converted afterwards.
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { chunkFunction } from "./chunk-function.mjs";
import { writeEmptyDatabase } from "./empty-database.mjs";
import { groupedChunks } from "./grouped-chunks.mjs";

const ENTRIES = { "dist/cli": "src/surfaces/cli/main.ts", "dist/hook": "src/surfaces/hook/hook.ts" };
/**
 * Each group, with all that it imports, becomes one chunk. The first is what nearly every call of a program
 * needs. Operations with large schemas stay out, since a schema is built as soon as its chunk is loaded.
 */
const GROUPS = {
  "dist/cli": [
    { modules: ["src/surfaces/cli/main.ts"] },
    {
      modules: [
        "src/surfaces/cli/operation-command.ts",
        "src/work/tasks/operations/task-file-sync.ts",
        "src/work/tasks/render.ts",
        "src/work/tasks/handover.ts",
        "src/work/tasks/unmerged-work.ts",
        "src/work/tasks/operations/refusals.ts",
        "src/core/operations/fields.ts",
        "src/work/radar/announce.ts",
        "src/work/status/operations.ts",
        "src/work/status/render.ts",
        "coord/tasks/claims.ts",
        "coord/tasks/status-changes.ts",
      ],
    },
  ],
  "dist/hook": [
    { modules: ["src/surfaces/hook/hook.ts"] },
    {
      modules: ["src/recall/command-end/command-result.ts"],
      notFor: /^src\/(core\/settings|guides\/library)\/|pre-commit/,
    },
  ],
};
const LOADERS = { "dist/cli": "waysign", "dist/hook": "waysign-hook" };
const SHEBANG = "#!/usr/bin/env node";
/**
 * The launchers that waysign 0.1.0 left in users' folders run the hook's program with the shell's `.`, and stay until
 * the next `init`. To a shell this line starts Node. To JavaScript it is a string and a comment.
 */
const WHEN_SOURCED = '":" //; exec "$waysign_node" "$waysign_script" "$@"';
const PLUGIN_HOSTS = ["opencode", "dsh"];
const TARGET = { platform: "node", target: "node20.19" };

// `dependencies` holds only what cannot be bundled: PGlite finds its WebAssembly beside its own files, and pg
// probes for optional packages. better-sqlite3 12 is handed its addon by coord/sqlite-library.ts, so it never
// needs the package `bindings`. As an optional dependency it may be missing here, and is then not bundled.
const { dependencies, optionalDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const MISSING = Object.keys(optionalDependencies).filter((name) => !existsSync(join("node_modules", name)));
const EXTERNAL = [...Object.keys(dependencies), ...MISSING, "bindings"];

async function bundle(outdir, entry) {
  const isHook = outdir === "dist/hook";
  const { outputFiles, metafile } = await build({
    ...TARGET,
    entryPoints: [entry],
    outdir,
    outExtension: { ".js": ".cjs" },
    format: "esm",
    bundle: true,
    splitting: true,
    // The CLI keeps its names for the stack traces of --debug. The hook prints none.
    minifyIdentifiers: isHook,
    write: false,
    metafile: true,
    plugins: [groupedChunks(GROUPS[outdir])],
    external: EXTERNAL,
    // jsonc-parser's main entry is UMD, whose imports a bundler cannot see.
    alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  });
  mkdirSync(outdir, { recursive: true });
  await Promise.all(
    outputFiles.map(async ({ path, text }) => writeFileSync(path, await chunkFunction(text, TARGET))),
  );
  return Object.keys(metafile.inputs);
}

/**
 * Builds a program's entry point from bin/. It loads the chunks, and caches their bytecode under a hash of
 * their content.
 */
async function bundleLoader([outdir, program]) {
  const hash = createHash("sha256");
  for (const name of readdirSync(outdir).sort()) hash.update(readFileSync(join(outdir, name)));
  const isHook = outdir === "dist/hook";
  const { outputFiles } = await build({
    ...TARGET,
    entryPoints: [`bin/${program}.ts`],
    bundle: true,
    minify: true,
    write: false,
    banner: { js: isHook ? `${SHEBANG}\n${WHEN_SOURCED}` : SHEBANG },
    define: { BUILD_ID: JSON.stringify(hash.digest("hex").slice(0, 16)) },
  });
  // `getBuiltinModule` is faster here, since the first `require` has Node compile much of its own module
  // loader.
  const text = outputFiles[0].text.replaceAll('require("node:', 'process.getBuiltinModule("node:');
  writeFileSync(`${outdir}/${program}.cjs`, text, { mode: 0o755 });
}

/** Builds the hosts' plugins. `init` copies each into its host's folder, so it must be one file. */
function bundlePlugins() {
  const entryPoints = Object.fromEntries(PLUGIN_HOSTS.map((host) => [host, `hooks/${host}/plugin.ts`]));
  const output = { outdir: "dist/plugins", outExtension: { ".js": ".mjs" }, format: "esm" };
  return build({ ...TARGET, ...output, entryPoints, bundle: true });
}

/** Builds the page, which `waysign ui` serves to a browser. */
async function bundlePage() {
  const { metafile } = await build({
    entryPoints: [
      "src/surfaces/ui/page/main.tsx",
      "src/surfaces/ui/page/index.html",
      "src/surfaces/ui/page/icon.svg",
      { in: "src/surfaces/ui/page/styles/main.css", out: "main" },
    ],
    outdir: "dist/page",
    entryNames: "[name]",
    loader: { ".html": "copy", ".svg": "copy" },
    format: "esm",
    bundle: true,
    minify: true,
    metafile: true,
  });
  return Object.keys(metafile.inputs);
}

/** The licences of bundled packages ask that their text travels with every copy. */
function writeLicences(inputs) {
  const folders = new Set(
    inputs.flatMap((input) => input.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []),
  );
  const notices = [...folders].sort().map((folder) => {
    const { name, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    return `# ${name}\n\n${file ? readFileSync(join(folder, file), "utf8") : license}`;
  });
  writeFileSync("dist/THIRD-PARTY-LICENCES.txt", notices.join("\n\n"));
}

/**
 * Saves the checksums of the board's migrations, so that a call need not read them to know that a board is
 * current.
 */
function writeChecksums() {
  const files = readdirSync("migrations/board").filter((file) => file.endsWith(".sql"));
  const checksums = files.map((file) => {
    const text = readFileSync(join("migrations/board", file), "utf8").replaceAll("\r\n", "\n");
    return [file, createHash("sha256").update(text).digest("hex")];
  });
  writeFileSync("dist/checksums.json", JSON.stringify(Object.fromEntries(checksums)));
}

rmSync("dist", { recursive: true, force: true });
const inputs = await Promise.all(Object.entries(ENTRIES).map(([outdir, entry]) => bundle(outdir, entry)));
writeLicences([...inputs.flat(), ...(await bundlePage())]);
await Promise.all([...Object.entries(LOADERS).map(bundleLoader), bundlePlugins()]);
writeChecksums();
// better-sqlite3 13 looks for its addons here, beside the folder of the chunk that it is bundled into.
cpSync("node_modules/better-sqlite3-13/prebuilds", "dist/prebuilds", { recursive: true });
await writeEmptyDatabase("dist/empty-database.json");
